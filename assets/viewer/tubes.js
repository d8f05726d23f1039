// GLSL for segments as shaded tubes. Each piece between two points of a centre line is a capsule, found by a ray.

import { HEAD, NODE } from "./shaders.js";

const PIECE = `${NODE}
uniform highp sampler2D tubePoints, tubeOwners;
uniform highp usampler2D tubeEnds;
const vec4 NOWHERE = vec4(2.0, 2.0, 2.0, 1.0);

struct Piece {
  vec3 from, to;  // as seen
  vec2 start, along, shares;
  float span, radius;
  ivec2 segment;
  bool exists;
};

Piece pieceAt(int index) {
  vec4 from = texelFetch(tubePoints, cell(index), 0), to = texelFetch(tubePoints, cell(index + 1), 0);
  vec2 owner = texelFetch(tubeOwners, cell(index), 0).xy, next = texelFetch(tubeOwners, cell(index + 1), 0).xy;
  Piece piece;
  piece.from = from.xyz * axes;
  piece.to = to.xyz * axes;
  piece.start = origin + scale * vec2(piece.from.x, -piece.from.y);
  vec2 way = scale * vec2(piece.to.x - piece.from.x, piece.from.y - piece.to.y);
  piece.span = length(way);
  piece.along = piece.span > 1e-4 ? way / piece.span : vec2(1.0, 0.0);
  piece.shares = vec2(owner.y, next.y);
  piece.radius = max(0.55, from.w * scale);
  piece.segment = cell(int(owner.x));
  piece.exists = owner.x == next.x && min(abs(dot(slab, vec4(from.xyz, 1.0))), abs(dot(slab, vec4(to.xyz, 1.0)))) <= 1.0;
  return piece;
}
`;

const tubes = {
  vertex: `${PIECE}
uniform highp usampler2D edgeCodes;
out vec2 spot;  // pixels along the piece and across it
flat out vec4 shape;  // length on screen, rise towards the eye, radius, and the start's depth
flat out vec4 ends;  // the two nodes' codes, and the shares of the segment
flat out vec4 look;  // the direction on screen, haze, and the edge's code
const vec2 CORNERS[6] = vec2[](vec2(0, -1), vec2(0, 1), vec2(1, 1), vec2(0, -1), vec2(1, 1), vec2(1, -1));
void main() {
  Piece piece = pieceAt(gl_VertexID / 6);
  vec2 corner = CORNERS[gl_VertexID % 6];
  uvec2 pair = texelFetch(tubeEnds, piece.segment, 0).xy;
  spot = vec2(mix(-piece.radius, piece.span + piece.radius, corner.x), corner.y * piece.radius);
  shape = vec4(piece.span, scale * (piece.to.z - piece.from.z), piece.radius, piece.from.z);
  ends = vec4(texelFetch(codes, cell(int(pair.x)), 0).r, texelFetch(codes, cell(int(pair.y)), 0).r, piece.shares);
  vec3 middle = (piece.from + piece.to) / 2.0;
  look = vec4(piece.along, hazeAt(middle), texelFetch(edgeCodes, piece.segment, 0).r);
  vec2 at = piece.start + spot.x * piece.along + spot.y * vec2(-piece.along.y, piece.along.x);
  gl_Position = piece.exists ? place(at, 0.0) : NOWHERE;
}`,
  fragment: `${HEAD}
uniform highp sampler2D tubePalette;
uniform float scale, byEdge, blends, peaks;
in vec2 spot;
flat in vec4 shape, ends, look;
out vec4 result;
void main() {
  float span = max(shape.x, 1e-3), radius = shape.z, whole = length(vec2(span, shape.y));
  vec2 axis = vec2(span, shape.y) / whole;
  float bulge = sqrt(max(0.0, radius * radius - spot.y * spot.y));
  float z = (bulge + axis.y * spot.x) / axis.x, way = dot(axis, vec2(spot.x, z)) / whole;
  vec3 normal = vec3(-axis.y * bulge, spot.y, axis.x * bulge);
  if (way < 0.0 || way > 1.0) {
    way = clamp(way, 0.0, 1.0);
    vec2 offset = spot - vec2(way * span, 0.0);
    float rest = radius * radius - dot(offset, offset);
    if (rest < 0.0) discard;
    normal = vec3(offset, sqrt(rest));
    z = way * shape.y + normal.z;
  }
  normal = vec3(normal.x * look.xy + normal.y * vec2(-look.y, look.x), normal.z) / radius;

  float share = mix(ends.z, ends.w, way), code = share < 0.5 ? ends.x : ends.y;
  if (byEdge > 0.0) code = code > 0.0 ? look.w : 0.0;
  else if (blends > 0.0 && min(ends.x, ends.y) > 1.5) code = round(mix(ends.x, ends.y, share));
  vec4 entry = texelFetch(tubePalette, ivec2(code, 0), 0);
  float light = dot(normal, vec3(-0.35, -0.45, 0.82)), shine = max(0.0, 6.0 * light - 5.0);
  vec3 shaded = entry.rgb * (0.5 + 0.3 * light + 0.28 * normal.z) + 0.28 * shine * shine * shine;
  shaded = mix(entry.rgb, shaded, smoothstep(0.3, 1.5, radius));
  result = vec4(code > 0.0 ? mix(shaded, paper, look.z) : mix(faintColour, paper, 0.4 + 0.3 * normal.z + 0.3 * look.z), 1.0);
  float nearness = shape.w + z / scale;
  nearness = mix(nearness, 6.0 * entry.a + 0.002 * nearness, peaks);
  gl_FragDepth = 0.5 + 0.5 * (code > 0.0 ? clamp(-nearness / 8.0, -0.9, 0.9) : 0.95 - 0.01 * clamp(nearness, -2.0, 2.0));
}`,
};

// A head in the middle of each tube that has a direction, and is long enough for one.
const tubeHeads = {
  vertex: `${PIECE}
uniform highp usampler2D pairs, shapes;
uniform float allPoint;
const vec2 CORNERS[3] = vec2[](vec2(1, 0), vec2(-1, 0.7), vec2(-1, -0.7));
void main() {
  Piece piece = pieceAt(gl_VertexID / 3);
  uvec2 pair = texelFetch(pairs, piece.segment, 0).xy;
  float share = (0.5 - piece.shares.x) / max(piece.shares.y - piece.shares.x, 1e-6);
  float head = clamp(1.8 * piece.radius, 5.0, 11.0);
  Node from = lookUp(int(pair.x)), to = lookUp(int(pair.y));
  bool points = allPoint > 0.0 || texelFetch(shapes, piece.segment, 0).r > 127u;
  bool shows = piece.exists && points && share >= 0.0 && share < 1.0 && distance(from.at, to.at) > 5.0 * head;
  vec2 along = piece.along * (pair.x == texelFetch(tubeEnds, piece.segment, 0).x ? 1.0 : -1.0);
  vec2 corner = CORNERS[gl_VertexID % 3] * head / 2.0;
  vec2 at = piece.start + share * piece.span * piece.along + corner.x * along + corner.y * vec2(-along.y, along.x);
  float nearness = mix(piece.from.z, piece.to.z, share) + (2.0 * piece.radius + head) / scale;
  gl_Position = shows ? place(at, peaks > 0.0 ? -0.9 : -nearness / 8.0) : NOWHERE;
}`,
  fragment: `${HEAD}
uniform vec3 colour;
out vec4 result;
void main() { result = vec4(colour, 1.0); }`,
};

export const TUBE_SHADERS = { tubes, tubeHeads };
