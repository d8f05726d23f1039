// A scene's coloured edges: a value or a label for each pair of nodes, painted as the nodes' are.

import { describe, paint } from "./colouring.js";
import { inSlab } from "./picking.js";

/** `options` are the viewer's. They govern the edges' colour bar only where the nodes have none. */
export function paintEdges({ colouring, pairs }, palette, options) {
  if (!colouring) return null;
  const painted = paint(colouring, null, pairs.length / 2, palette, options ?? { log: colouring.log, hide: 0 });
  return { ...painted, entries: painted.entries.map((entry) => ({ ...entry, shape: "line" })) };
}

/** The number of the coloured edge that passes nearest to (x, y), within `reach` pixels. Null if none does. */
export function edgeAt(picture, x, y, reach) {
  const { geometry, view, colouredEdges } = picture;
  const pairs = colouredEdges?.pairs ?? [];
  const { positions } = geometry;
  const [right, up] = view.axes;
  const along = ([dx, dy, dz], node) =>
    view.scale * (dx * positions[3 * node] + dy * positions[3 * node + 1] + dz * positions[3 * node + 2]);
  let [best, nearest] = [null, reach];
  for (let at = 0; at < pairs.length; at += 2) {
    if (!geometry.has(pairs[at]) || !geometry.has(pairs[at + 1])) continue;
    const x0 = view.origin[0] + along(right, pairs[at]) - x;
    const x1 = view.origin[0] + along(right, pairs[at + 1]) - x;
    if (Math.min(x0, x1) > reach || Math.max(x0, x1) < -reach) continue;
    const y0 = view.origin[1] - along(up, pairs[at]) - y;
    const y1 = view.origin[1] - along(up, pairs[at + 1]) - y;
    const share = Math.min(1, Math.max(0, (x0 * (x0 - x1) + y0 * (y0 - y1)) / ((x1 - x0) ** 2 + (y1 - y0) ** 2 || 1)));
    const distance = Math.hypot(x0 + share * (x1 - x0), y0 + share * (y1 - y0));
    if (distance < nearest && inSlab(picture, pairs[at + Math.round(share)])) [best, nearest] = [at / 2, distance];
  }
  return best;
}

/** A tooltip's title and text, and the point of the picture at which it belongs. */
export function aboutEdge({ geometry, view, colouredEdges: { pairs, shapes, colouring } }, edge) {
  const ends = [pairs[2 * edge], pairs[2 * edge + 1]];
  const [from, to] = ends.map((node) => view.project(geometry.position(node)));
  return {
    title: ends.map((node) => geometry.names.get(node) || "…").join(shapes[edge] > 127 ? " → " : " – "),
    text: describe(colouring, edge) || (shapes[edge] & 64 ? "Negative" : ""),
    point: [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2],
  };
}
