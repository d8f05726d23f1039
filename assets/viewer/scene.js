// A scene from pages/viewer/packets.py, with its arrays decoded.

import { sum } from "./colouring.js";
import { fromBase64 } from "./transport.js";

const MOST_NAMEABLE = 20_000;

export function decodeScene(payload, geometry) {
  const bits = payload.focus && fromBase64(payload.focus, Uint8Array);
  const ownFocus = bits && new Uint8Array(geometry.nodes).map((_, node) => (bits[node >> 3] >> (node & 7)) & 1);
  return {
    ...payload,
    payload,
    colouring: decodeColouring(payload.colouring),
    colouredEdges: payload.colouredEdges && decodeEdges(payload.colouredEdges, geometry),
    ownFocus,
    ...focusOn(ownFocus, geometry),
    links: payload.links.map((links) => measured(geometry, { ...links, pairs: fromBase64(links.pairs, Uint32Array) })),
    marks: payload.marks.map((marks) => ({ ...marks, nodes: fromBase64(marks.nodes, Uint32Array) })),
  };
}

/** The part of a scene that follows from the nodes in focus: a byte for each node, or null for all. */
export function focusOn(focus, { nodes, degrees }) {
  const inFocus = focus ? sum(focus) : nodes;
  const nameable = inFocus <= MOST_NAMEABLE ? [...degrees.keys()].filter((node) => !focus || focus[node]) : [];
  return { focus, inFocus, byDegree: nameable.sort((a, b) => degrees[b] - degrees[a]) };
}

function decodeEdges({ pairs, colouring, shapes }, geometry) {
  return measured(geometry, {
    pairs: fromBase64(pairs, Uint32Array),
    colouring: decodeColouring(colouring),
    shapes: fromBase64(shapes, Uint8Array),
  });
}

export function decodeColouring(sent) {
  if (!sent) return null;
  if (sent.kind === "values") return { ...sent, values: fromBase64(sent.values, Float32Array) };
  return { ...sent, labels: fromBase64(sent.labels, Int32Array) };
}

export function measured(geometry, links) {
  return { ...links, length: geometry.totalLength(links.pairs) };
}
