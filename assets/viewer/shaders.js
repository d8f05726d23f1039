// GLSL for each layer. Vertices have no attributes: they look their node up in textures, by its number.

export const ROW = 4096;

const HEAD = `#version 300 es
precision highp float;
precision highp int;
uniform vec3 paper, faintColour;
uniform float pixel;  // device pixels per CSS pixel
`;

const NODE = `${HEAD}
uniform highp sampler2D positions, palette;
uniform highp usampler2D codes;
uniform mat3 axes;
uniform vec2 origin, size;
uniform vec4 slab;  // dot(slab, (position, 1)) is within ±1 inside the slab
uniform float scale, radius, growth, faintRadius, fog, bulk, peaks, reach;

const float BEHIND = 0.9999;

struct Node {
  vec2 at;
  vec3 colour;
  float z, radius, solid, slab, haze, outlying;
};

ivec2 cell(int index) { return ivec2(index % ${ROW}, index / ${ROW}); }

Node lookUp(int index) {
  vec3 position = texelFetch(positions, cell(index), 0).xyz;
  uint code = texelFetch(codes, cell(index), 0).r;
  vec4 entry = texelFetch(palette, ivec2(code, 0), 0);
  vec3 seen = position * axes;
  Node node;
  node.at = origin + scale * vec2(seen.x, -seen.y);
  node.solid = float(code > 0u);
  node.colour = entry.rgb * (1.0 + bulk * (dot(seen, vec3(-0.35, 0.45, 0.82)) - 0.7));  // lights a dense network as one body
  node.outlying = length(position) / reach;
  float stray = smoothstep(1.0, 1.15, node.outlying);
  node.radius = code > 0u ? radius + growth * entry.a : faintRadius;
  node.radius = mix(node.radius, min(node.radius, max(0.6, 0.8 * node.radius - 0.6)), stray);
  node.z = clamp(-mix(seen.z, 6.0 * entry.a + 0.002 * seen.z, peaks) / 8.0, -0.9, 0.9);
  node.slab = dot(slab, vec4(position, 1.0));
  node.haze = max(fog * (1.0 - smoothstep(-0.9, 0.7, seen.z)), 0.5 * stray);
  return node;
}

vec4 place(vec2 at, float z) { return vec4((2.0 * at / size - 1.0) * vec2(1.0, -1.0), z, 1.0); }
`;

// Faint nodes lie at the back of the depth buffer, so one pass draws them behind all the others.
const spheres = {
  vertex: `${NODE}
uniform float faintOpacity;
flat out vec4 colour;
flat out vec3 shape;
void main() {
  Node node = lookUp(gl_VertexID);
  float z = node.solid > 0.0 ? node.z - min(0.05, node.radius / scale / 8.0) : BEHIND;
  gl_Position = abs(node.slab) > 1.0 ? vec4(2.0, 2.0, 2.0, 1.0) : place(node.at, z);
  gl_PointSize = 2.0 * node.radius * pixel;
  colour = node.solid > 0.0 ? vec4(node.colour, 1.0) : vec4(faintColour, faintOpacity * (1.0 - node.haze));
  shape = vec3(node.radius, node.solid, node.haze);
}`,
  fragment: `${HEAD}
uniform float glow, relief;
flat in vec4 colour;
flat in vec3 shape;
out vec4 result;
void main() {
  vec2 offset = 2.0 * gl_PointCoord - 1.0;
  float reach = length(offset);
  if (reach > 1.0) discard;
  vec3 normal = vec3(offset.x, -offset.y, sqrt(1.0 - reach * reach));
  float light = dot(normal, vec3(-0.35, 0.45, 0.82));
  float shine = max(0.0, 6.0 * light - 5.0);
  vec3 shaded = colour.rgb * (0.66 + 0.04 * glow + 0.46 * light) + 0.2 * shine * shine * shine;
  shaded += glow * 0.2 * (1.0 - normal.z) * (1.0 - colour.g);  // a rim light keeps dark colours off a dark page
  shaded = mix(colour.rgb, shaded, shape.y * relief * smoothstep(0.0, 3.0, shape.x));
  float rim = shape.x > 3.0 ? clamp((1.0 - reach) * shape.x * pixel + 0.3, 0.0, 1.0) : 1.0;
  result = vec4(mix(shaded, paper, shape.z * shape.y), colour.a * rim);
}`,
};

// For drafts of dense networks, whose nodes are too small to have a shape.
const specks = {
  vertex: spheres.vertex,
  fragment: `${HEAD}
flat in vec4 colour;
flat in vec3 shape;
out vec4 result;
void main() { result = vec4(mix(colour.rgb, paper, shape.z * shape.y), colour.a); }`,
};

const rings = {
  vertex: `${NODE}
uniform float gap;
flat out float outer;
void main() {
  Node node = lookUp(gl_VertexID);
  outer = node.radius + 2.0 * gap;
  gl_Position = abs(node.slab) > 1.0 ? vec4(2.0, 2.0, 2.0, 1.0) : place(node.at, 0.0);
  gl_PointSize = 2.0 * outer * pixel;
}`,
  fragment: `${HEAD}
uniform vec3 colour;
uniform float gap;
flat in float outer;
out vec4 result;
void main() {
  float inward = (1.0 - length(2.0 * gl_PointCoord - 1.0)) * outer;
  float inside = clamp(min(inward, 1.4 * gap - inward) * pixel, 0.0, 1.0);
  result = vec4(mix(colour, paper, smoothstep(0.75, 0.95, abs(inward - 0.7 * gap) / (0.6 * gap))), inside);
}`,
};

const LINE = `
uniform vec3 lineColour;
uniform float tint, opacity, faintOpacity;
out vec4 colour;
out vec3 fading;  // solid, slab, outlying
out vec2 across;  // pixels from the middle line, and half the width
void shade(Node node) {
  colour = vec4(mix(mix(lineColour, node.colour, tint), paper, node.haze), opacity);
  fading = vec3(node.solid, node.slab, node.outlying);
}
`;

const lineFragment = `${HEAD}
uniform float faintOpacity;
in vec4 colour;
in vec3 fading;
in vec2 across;
out vec4 result;
void main() {
  if (abs(fading.y) > 1.0) discard;
  result = fading.x > 0.999 ? colour : vec4(faintColour, faintOpacity);
  result.a *= clamp((across.y - abs(across.x)) * pixel + 0.5, 0.0, 1.0) * (1.0 - 0.85 * smoothstep(1.0, 1.3, fading.z));
}`;

// One device pixel wide: the cheap way to draw very many edges.
const hairlines = {
  vertex: `${NODE}${LINE}
void main() {
  Node node = lookUp(gl_VertexID);
  shade(node);
  across = vec2(0.0, 1.0);
  gl_Position = place(node.at, node.solid > 0.0 ? node.z : BEHIND);
}`,
  fragment: lineFragment,
};

// Two triangles per pair, and a third for an arrow's head. They stop at the rims of their nodes.
// `own` is GLSL that may change a pair's thickness, its head and, with `painted`, its colour.
const ribbonsWith = (uniforms, own) => ({
  vertex: `${NODE}${LINE}${uniforms}
uniform highp usampler2D pairs;
uniform int corners;
uniform float width, head, bold;
const vec2 CORNERS[9] = vec2[](
  vec2(0, -1), vec2(0, 1), vec2(1, 1), vec2(0, -1), vec2(1, 1), vec2(1, -1), vec2(1, -1), vec2(1, 1), vec2(2, 0)
);
void main() {
  ivec2 number = cell(gl_VertexID / corners);
  uvec2 pair = texelFetch(pairs, number, 0).xy;
  int corner = gl_VertexID % corners;
  Node from = lookUp(int(pair.x));
  Node to = lookUp(int(pair.y));
  float solid = max(bold, from.solid * to.solid);
  float span = max(distance(from.at, to.at), 1e-4);
  float thickness = width, wantedHead = head;
  vec4 painted = vec4(0.0);
  ${own}
  vec2 along = (to.at - from.at) / span;
  float start = min(0.8 * from.radius, span / 2.0);
  float tip = span - min((wantedHead > 0.0 ? 1.0 : 0.8) * to.radius, span / 2.0);
  float headLength = min(wantedHead, 0.5 * (tip - start));
  float halfWidth = corner < 6 ? (solid > 0.0 ? thickness : min(width, 1.0)) / 2.0 : 0.38 * headLength;
  vec2 spot = CORNERS[corner];
  float travelled = spot.x == 0.0 ? start : spot.x == 1.0 ? tip - headLength : tip;
  if (spot.x == 0.0) shade(from); else shade(to);
  colour.rgb = mix(colour.rgb, painted.rgb, painted.a);
  fading.x = solid;
  across = vec2(spot.y * (halfWidth + 0.5 / pixel), halfWidth);
  vec2 at = from.at + travelled * along + across.x * vec2(-along.y, along.x);
  gl_Position = place(at, solid > 0.0 ? mix(from.z, to.z, travelled / span) : BEHIND);
}`,
  fragment: lineFragment,
});

const ribbons = ribbonsWith("", "");

// Each pair has a colour code, and a shape as pages/viewer/packets.py writes it. A short one has no room for a head.
const colouredRibbons = ribbonsWith(
  `
uniform highp usampler2D edgeCodes, shapes;
uniform highp sampler2D edgePalette;`,
  `uint code = texelFetch(edgeCodes, number, 0).r, shape = texelFetch(shapes, number, 0).r;
  solid *= float(code > 0u);
  thickness *= 0.5 + 1.3 * float(shape & 127u) / 127.0;
  wantedHead = head + 2.0 * thickness;
  wantedHead *= float(shape > 127u && span > 2.0 * wantedHead);
  painted = vec4(texelFetch(edgePalette, ivec2(code, 0), 0).rgb, 1.0);
  if (code == 1u) {  // a pair without a value steps back
    thickness = min(thickness, max(0.8, 0.6 * width));
    painted.rgb = mix(painted.rgb, paper, 0.35);
  }`,
);

export const SHADERS = { spheres, specks, rings, hairlines, ribbons, colouredRibbons };
