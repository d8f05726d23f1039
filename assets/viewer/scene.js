// A scene from pages/viewer/packets.py, with its arrays decoded.

import { sum } from "./colouring.js";
import { fromBase64 } from "./transport.js";

export function decodeScene(payload, geometry) {
  const bits = payload.focus && fromBase64(payload.focus, Uint8Array);
  const ownFocus = bits && new Uint8Array(geometry.nodes).map((_, node) => (bits[node >> 3] >> (node & 7)) & 1);
  return {
    ...payload,
    payload,
    colouring: decodeColouring(payload.colouring),
    colouredEdges: payload.colouredEdges && decodeEdges(payload.colouredEdges, geometry),
    sizes: payload.sizes && { ...payload.sizes, levels: fromBase64(payload.sizes.levels, Uint8Array) },
    ownFocus,
    ...focusOn(ownFocus, geometry),
    links: payload.links.map((links) => measured(geometry, { ...links, pairs: fromBase64(links.pairs, Uint32Array) })),
    marks: payload.marks.map((marks) => ({ ...marks, nodes: fromBase64(marks.nodes, Uint32Array) })),
  };
}

/** The part of a scene that follows from the nodes in focus: a byte for each node, or null for all. */
export function focusOn(focus, { nodes, degrees }) {
  const inFocus = focus ? sum(focus) : nodes;
  let sorted = null;
  const byDegree = () =>
    (sorted ??= [...degrees.keys()].filter((node) => !focus || focus[node]).sort((a, b) => degrees[b] - degrees[a]));
  return { focus, inFocus, byDegree };
}

function decodeEdges({ pairs, colouring, shapes, ...more }, geometry) {
  return measured(geometry, {
    ...more,
    pairs: fromBase64(pairs, Uint32Array),
    colouring: decodeColouring(colouring),
    shapes: fromBase64(shapes, Uint8Array),
  });
}

function decodeColouring(sent) {
  if (!sent) return null;
  if (sent.kind === "values") return { ...sent, values: fromBase64(sent.values, Float32Array) };
  return { ...sent, labels: fromBase64(sent.labels, Int32Array) };
}

export function measured(geometry, links) {
  return { ...links, length: geometry.totalLength(links.pairs) };
}
