// GLSL for each layer. Vertices have no attributes: they look their node up in textures, by its number.

export const ROW = 4096;

export const HEAD = `#version 300 es
precision highp float;
precision highp int;
uniform vec3 paper, faintColour;
uniform float pixel;  // device pixels per CSS pixel
`;

export const NODE = `${HEAD}
uniform highp sampler2D positions, palette;
uniform highp usampler2D codes, levels;
uniform mat3 axes;
uniform vec2 origin, size;
uniform vec4 slab;  // dot(slab, (position, 1)) is within ±1 inside the slab
uniform float scale, radius, growth, faintRadius, fog, bulk, peaks, reach;
uniform vec2 sized;  // with levels, the radius at the lowest and what the highest adds

const float BEHIND = 0.9999;

struct Node {
  vec2 at;
  vec3 colour;
  float z, radius, solid, slab, haze, outlying;
};

ivec2 cell(int index) { return ivec2(index % ${ROW}, index / ${ROW}); }

float hazeAt(vec3 seen) {
  return max(fog * (1.0 - smoothstep(-0.9, 0.7, seen.z)), 0.5 * smoothstep(1.0, 1.15, length(seen) / reach));
}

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
  if (sized.y > 0.0 && code > 0u) node.radius = sized.x + sized.y * float(texelFetch(levels, cell(index), 0).r) / 255.0;
  node.radius = mix(node.radius, min(node.radius, max(0.6, 0.8 * node.radius - 0.6)), stray);
  node.z = clamp(-mix(seen.z, 6.0 * entry.a + 0.002 * seen.z, peaks) / 8.0, -0.9, 0.9);
  node.slab = dot(slab, vec4(position, 1.0));
  node.haze = hazeAt(seen);
  return node;
}

vec4 place(vec2 at, float z) { return vec4((2.0 * at / size - 1.0) * vec2(1.0, -1.0), z, 1.0); }
`;

// A round mark is a point, or two triangles where it is larger than the graphics card lets a point be.
const AS_POINTS = {
  vertex: `
int nodeNumber() { return gl_VertexID; }
void put(Node node, float z, float reach) {
  gl_Position = abs(node.slab) > 1.0 ? vec4(2.0, 2.0, 2.0, 1.0) : place(node.at, z);
  gl_PointSize = 2.0 * reach * pixel;
}`,
  fragment: "vec2 fromCentre() { return 2.0 * gl_PointCoord - 1.0; }",
};

const AS_SQUARES = {
  vertex: `
uniform highp usampler2D listed;
out vec2 corner;
const vec2 SQUARE[6] = vec2[](vec2(-1, -1), vec2(-1, 1), vec2(1, 1), vec2(-1, -1), vec2(1, 1), vec2(1, -1));
int nodeNumber() { return int(texelFetch(listed, cell(gl_VertexID / 6), 0).r); }
void put(Node node, float z, float reach) {
  corner = SQUARE[gl_VertexID % 6];
  gl_Position = abs(node.slab) > 1.0 ? vec4(2.0, 2.0, 2.0, 1.0) : place(node.at + reach * corner, z);
}`,
  fragment: "in vec2 corner;\nvec2 fromCentre() { return corner; }",
};

// Faint nodes lie at the back of the depth buffer, so one pass draws them behind all the others.
const spheresWith = (mark) => ({
  vertex: `${NODE}${mark.vertex}
uniform float faintOpacity;
flat out vec4 colour;
flat out vec3 shape;
void main() {
  Node node = lookUp(nodeNumber());
  float z = node.solid > 0.0 ? node.z - min(0.05, node.radius / scale / 8.0) : BEHIND;
  put(node, z, node.radius);
  colour = node.solid > 0.0 ? vec4(node.colour, 1.0) : vec4(faintColour, faintOpacity * (1.0 - node.haze));
  shape = vec3(node.radius, node.solid, node.haze);
}`,
  fragment: `${HEAD}${mark.fragment}
uniform float glow, relief;
flat in vec4 colour;
flat in vec3 shape;
out vec4 result;
void main() {
  vec2 offset = fromCentre();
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
});

const spheres = spheresWith(AS_POINTS);

// For drafts of dense networks, whose nodes are too small to have a shape.
const specks = {
  vertex: spheres.vertex,
  fragment: `${HEAD}
flat in vec4 colour;
flat in vec3 shape;
out vec4 result;
void main() { result = vec4(mix(colour.rgb, paper, shape.z * shape.y), colour.a); }`,
};

const ringsWith = (mark) => ({
  vertex: `${NODE}${mark.vertex}
uniform float gap;
flat out float outer;
void main() {
  Node node = lookUp(nodeNumber());
  outer = node.radius + 2.0 * gap;
  put(node, 0.0, outer);
}`,
  fragment: `${HEAD}${mark.fragment}
uniform vec3 colour;
uniform float gap;
flat in float outer;
out vec4 result;
void main() {
  float inward = (1.0 - length(fromCentre())) * outer;
  float inside = clamp(min(inward, 1.4 * gap - inward) * pixel, 0.0, 1.0);
  result = vec4(mix(colour, paper, smoothstep(0.75, 0.95, abs(inward - 0.7 * gap) / (0.6 * gap))), inside);
}`,
});

const LINE = `
uniform vec3 lineColour;
uniform float tint, opacity, faintOpacity;
out vec4 colour;
out vec3 fading;  // solid, slab, outlying
out vec3 across;  // pixels from the middle line, half the width, and on a dashed line the dashes so far
void shade(Node node) {
  colour = vec4(mix(mix(lineColour, node.colour, tint), paper, node.haze), opacity);
  fading = vec3(node.solid, node.slab, node.outlying);
}
`;

const lineFragment = `${HEAD}
uniform float faintOpacity;
in vec4 colour;
in vec3 fading;
in vec3 across;
out vec4 result;
void main() {
  if (abs(fading.y) > 1.0 || fract(across.z) > 0.6) discard;
  result = fading.x > 0.999 ? colour : vec4(faintColour, faintOpacity);
  result.a *= clamp((across.y - abs(across.x)) * pixel + 0.5, 0.0, 1.0) * (1.0 - 0.85 * smoothstep(1.0, 1.3, fading.z));
}`;

// One device pixel wide: the cheap way to draw very many edges.
const hairlines = {
  vertex: `${NODE}${LINE}
void main() {
  Node node = lookUp(gl_VertexID);
  shade(node);
  across = vec3(0.0, 1.0, 0.0);
  gl_Position = place(node.at, node.solid > 0.0 ? node.z : BEHIND);
}`,
  fragment: lineFragment,
};

// Two triangles per pair, a third for an arrow's head, and a fourth to make that a bar. They stop at the rims of their nodes.
// `own` is GLSL that may change a pair's thickness, its head and, with `painted`, its colour.
const ribbonsWith = (uniforms, own) => ({
  vertex: `${NODE}${LINE}${uniforms}
uniform highp usampler2D pairs;
uniform int corners;
uniform float width, head, bold;
const vec2 CORNERS[12] = vec2[](
  vec2(0, -1), vec2(0, 1), vec2(1, 1), vec2(0, -1), vec2(1, 1), vec2(1, -1),
  vec2(1, -1), vec2(1, 1), vec2(2, 1), vec2(1, -1), vec2(2, 1), vec2(2, -1)
);
void main() {
  ivec2 number = cell(gl_VertexID / corners);
  uvec2 pair = texelFetch(pairs, number, 0).xy;
  int corner = gl_VertexID % corners;
  Node from = lookUp(int(pair.x));
  Node to = lookUp(int(pair.y));
  float solid = max(bold, from.solid * to.solid);
  float span = max(distance(from.at, to.at), 1e-4);
  float thickness = width, wantedHead = head, negative = 0.0;
  vec4 painted = vec4(0.0);
  ${own}
  vec2 along = (to.at - from.at) / span;
  float start = min(0.8 * from.radius, span / 2.0);
  float tip = span - min((wantedHead > 0.0 ? 1.0 : 0.8) * to.radius, span / 2.0);
  float headLength = min(wantedHead, 0.5 * (tip - start));
  float halfWidth = corner < 6 ? (solid > 0.0 ? thickness : min(width, 1.0)) / 2.0 : 0.38 * headLength;
  vec2 spot = CORNERS[corner];
  if (negative * headLength > 0.0) {
    halfWidth *= corner < 6 ? 1.0 : 1.6;
    tip -= 3.5;
    headLength = max(2.0, thickness);
  } else if (spot.x == 2.0) spot.y = 0.0;
  float travelled = spot.x == 0.0 ? start : spot.x == 1.0 ? tip - headLength : tip;
  if (spot.x == 0.0) shade(from); else shade(to);
  colour.rgb = mix(colour.rgb, painted.rgb, painted.a);
  fading.x = solid;
  float dashes = corner < 6 ? negative * travelled / (5.0 + 2.5 * thickness) : 0.0;
  across = vec3(spot.y * (halfWidth + 0.5 / pixel), halfWidth, dashes);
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
uniform highp sampler2D edgePalette;
uniform float byEdge;`,
  `uint code = texelFetch(edgeCodes, number, 0).r, shape = texelFetch(shapes, number, 0).r;
  solid *= float(code > 0u || byEdge == 0.0);
  float level = float(shape & 63u) / 63.0;
  thickness *= 0.35 + 2.4 * level * level;
  negative = float((shape & 64u) > 0u);
  wantedHead = head + 2.0 * thickness;
  wantedHead *= float(shape > 127u && span > to.radius + 1.5 * wantedHead);
  painted = vec4(texelFetch(edgePalette, ivec2(code, 0), 0).rgb, byEdge);`,
);

export const SHADERS = {
  spheres,
  specks,
  rings: ringsWith(AS_POINTS),
  largeSpheres: spheresWith(AS_SQUARES),
  largeRings: ringsWith(AS_SQUARES),
  hairlines,
  ribbons,
  colouredRibbons,
};
