// Which node is at a point of the picture, and which nodes an outline on it holds.

import { dot } from "./camera.js";
import { FAINT } from "./colouring.js";
import { sizedRadius } from "./style.js";

export function radiusOf({ painted, style, sizes }, node) {
  const code = painted.codes[node];
  if (sizes && code !== FAINT) return sizedRadius(style, sizes.levels[node] / 255);
  return code === FAINT ? style.faintRadius : style.radius + style.growth * painted.palette[4 * code + 3];
}

export function inSlab({ slab, geometry: { positions } }, node) {
  return (
    Math.abs(
      slab[0] * positions[3 * node] + slab[1] * positions[3 * node + 1] + slab[2] * positions[3 * node + 2] + slab[3],
    ) <= 1
  );
}

/** The node that shows at (x, y); failing that the nearest within `reach` pixels, faint ones last. Null if none. */
export function nodeAt(picture, x, y, reach) {
  const { geometry, view, style, painted, peaks } = picture;
  const { positions } = geometry;
  const [[rightX, rightY, rightZ], [upX, upY, upZ], toward] = view.axes;
  const [wantedX, wantedY] = [(x - view.origin[0]) / view.scale, (view.origin[1] - y) / view.scale];
  const window = (sizedRadius(style, 1) + reach) / view.scale;
  let [best, bestScore] = [null, -Infinity];
  for (let node = 0, at = 0; node < geometry.nodes; node++, at += 3) {
    const dx = rightX * positions[at] + rightY * positions[at + 1] + rightZ * positions[at + 2] - wantedX;
    if (dx > window || dx < -window) continue;
    const dy = upX * positions[at] + upY * positions[at + 1] + upZ * positions[at + 2] - wantedY;
    if (dy > window || dy < -window || !inSlab(picture, node)) continue;
    const distance = Math.hypot(dx, dy) * view.scale;
    const gap = distance - radiusOf(picture, node);
    if (gap > reach) continue;
    const code = painted.codes[node];
    const depth = dot(toward, geometry.position(node));
    const front = peaks ? 6 * painted.palette[4 * code + 3] + 0.002 * depth : depth;
    const score =
      code !== FAINT && gap <= 0 ? 1000 + Math.max(-8, front) - 1e-6 * distance : -distance - (code === FAINT ? 3 : 0);
    if (score > bestScore) [best, bestScore] = [node, score];
  }
  return best;
}

/**
 * The nodes within a polygon on the picture, at any depth but within the slab.
 * With `prefersBright`, faint nodes are left out, unless there are no others.
 */
export function nodesWithin(picture, corners, prefersBright) {
  const { geometry, view, painted } = picture;
  const [width, height] = [Math.ceil(view.width), Math.ceil(view.height)];
  // The sides that reach each row of pixels, so that a node is not tried against every side.
  const sides = corners.map((corner, place) => [corner, corners.at(place - 1)]);
  const sidesAt = Array.from({ length: height }, (_, row) =>
    sides.filter(([[, y0], [, y1]]) => Math.min(y0, y1) <= row + 1 && Math.max(y0, y1) >= row),
  );
  const found = [];
  for (let node = 0; node < geometry.nodes; node++) {
    const [x, y] = view.project(geometry.position(node));
    if (x < 0 || y < 0 || x >= width || y >= height || !inSlab(picture, node)) continue;
    let isInside = false;
    for (const [[x0, y0], [x1, y1]] of sidesAt[Math.floor(y)]) {
      if (y0 > y !== y1 > y && x < x0 + ((y - y0) * (x1 - x0)) / (y1 - y0)) isInside = !isInside;
    }
    if (isInside) found.push(node);
  }
  const bright = prefersBright ? found.filter((node) => painted.codes[node] !== FAINT) : [];
  return bright.length ? bright : found;
}

/** The nodes that lie on the picture, or within `spare` pixels of it. */
export function nodesInView({ geometry: { positions, nodes }, view }, spare) {
  const [right, up] = view.axes;
  const along = ([x, y, z], at) => view.scale * (x * positions[at] + y * positions[at + 1] + z * positions[at + 2]);
  const found = [];
  for (let node = 0; node < nodes; node++) {
    const [x, y] = [view.origin[0] + along(right, 3 * node), view.origin[1] - along(up, 3 * node)];
    if (x > -spare && y > -spare && x < view.width + spare && y < view.height + spare) found.push(node);
  }
  return Uint32Array.from(found);
}

/** The frontmost node in each small square of the picture. In a dense network these cover nearly all the others. */
export function frontNodes(picture, side) {
  const { geometry, view, painted, peaks, slab } = picture;
  const [{ positions, nodes }, { codes, palette }] = [geometry, painted];
  const [columns, rows] = [Math.ceil(view.width / side), Math.ceil(view.height / side)];
  const [[rightX, rightY, rightZ], [upX, upY, upZ]] = view.axes.map((axis) =>
    axis.map((part) => (part * view.scale) / side),
  );
  const [towardX, towardY, towardZ] = view.axes[2].map((part) => (peaks ? 0.002 * part : part));
  const [left, top] = view.origin.map((part) => part / side);
  const lift = new Float32Array(256).map((_, code) => (code === FAINT ? -100 : peaks ? 6 * palette[4 * code + 3] : 0));
  const isCut = slab.some(Boolean);
  const winners = new Uint32Array(columns * rows);
  const fronts = new Float32Array(columns * rows).fill(-Infinity);
  for (let node = 0; node < nodes; node++) {
    const x = positions[3 * node];
    const y = positions[3 * node + 1];
    const z = positions[3 * node + 2];
    const column = left + rightX * x + rightY * y + rightZ * z;
    const row = top - upX * x - upY * y - upZ * z;
    if (column < 0 || row < 0 || column >= columns || row >= rows || (isCut && !inSlab(picture, node))) continue;
    const cell = (row | 0) * columns + (column | 0);
    const front = lift[codes[node]] + towardX * x + towardY * y + towardZ * z;
    if (front <= fronts[cell]) continue;
    fronts[cell] = front;
    winners[cell] = node;
  }
  let count = 0;
  for (let cell = 0; cell < fronts.length; cell++) if (fronts[cell] > -Infinity) winners[count++] = winners[cell];
  return winners.subarray(0, count);
}
