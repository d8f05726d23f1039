// What is written over the network: names, the selection's ring, the axes, the scale bar, the clock and the legend.

import { clamp } from "./camera.js";
import { drawLegend, font, shorten } from "./legend.js";
import { formatNumber } from "./numbers.js";
import { inSlab, radiusOf } from "./picking.js";

const MOST_NAMES = 500;
const MOST_NAMED_MARKS = 30;

/** The nodes whose names are wanted, the most important first. */
export function nodesToName(picture) {
  const { marks, selected, labelled } = picture;
  const wanted = [
    ...(selected === null ? [] : [selected]),
    ...marks.flatMap(({ nodes }) => (nodes.length <= MOST_NAMED_MARKS ? [...nodes] : [])),
  ];
  const named = new Set(wanted.filter((node) => isOnScreen(picture, node)));
  let left = Math.min(MOST_NAMES, picture.options.most);
  for (const node of labelled) {
    if (left < 1) break;
    if (!isOnScreen(picture, node)) continue;
    named.add(node);
    left--;
  }
  return [...named];
}

export function isOnScreen(picture, node) {
  const [x, y] = picture.view.project(picture.geometry.position(node));
  return x > 0 && y > 0 && x < picture.view.width && y < picture.view.height && inSlab(picture, node);
}

/** Draw in CSS pixels. Returns the legend as text. */
export function annotate(context, picture, mostGroups = 12) {
  const { view, theme, geometry, selected, caption } = picture;
  Object.assign(context, { textBaseline: "middle", lineJoin: "round", lineCap: "round" });
  if (geometry.diagram) drawDiagramNames(context, picture);
  else drawNames(context, picture);
  if (selected !== null) drawRing(context, picture, selected, 2);
  if (!geometry.flat) drawAxes(context, picture);
  const ruler = geometry.isAnatomy && picture.options.ruler ? `; scale bar ${drawScaleBar(context, picture)}` : "";
  caption.forEach((line, i) => {
    Object.assign(context, { font: i ? font(12) : font(17, 600), textAlign: "right" });
    write(context, line, view.width - 16, i ? 26 + 18 * i : 24, i ? theme.muted : theme.ink, theme);
  });
  context.save();
  context.translate(6, 6);
  const text = drawLegend(context, picture, view.height - 80, mostGroups);
  context.restore();
  return text + ruler;
}

export function drawRing(context, picture, node, width) {
  const [x, y] = picture.view.project(picture.geometry.position(node));
  context.beginPath();
  context.arc(x, y, radiusOf(picture, node) + 2 + width, 0, 2 * Math.PI);
  for (const [strokeStyle, lineWidth] of [
    [picture.theme.paper, width + 2],
    [picture.theme.ink, width],
  ]) {
    Object.assign(context, { strokeStyle, lineWidth });
    context.stroke();
  }
}

export function drawOutline(context, corners, theme) {
  Object.assign(context, { strokeStyle: theme.ink, fillStyle: `${theme.muted}22`, lineWidth: 1 });
  context.beginPath();
  for (const [x, y] of corners) context.lineTo(x, y);
  context.closePath();
  context.fill("evenodd");
  context.stroke();
}

/** The layout keeps a place free beneath each node. In a small picture, names that outgrow it wait for a closer look. */
function drawDiagramNames(context, picture) {
  const { geometry, view, theme, type, selected, marks } = picture;
  const { longestName } = geometry.diagram;
  const ringed = new Set([selected, ...marks.flatMap(({ nodes }) => [...nodes])]);
  Object.assign(context, { font: font(type), textAlign: "center" });
  const taken = [];
  for (const node of nodesToName(picture)) {
    const [x, y] = view.project(geometry.position(node));
    const letters = [...geometry.names.get(node)];
    const text = letters.length > longestName ? `${letters.slice(0, longestName - 1).join("")}…` : letters.join("");
    const middle = y + radiusOf(picture, node) + type * (ringed.has(node) ? 1 : 0.7);
    const { width } = context.measureText(text);
    const box = [x - width / 2, middle - 0.4 * type, width, 0.8 * type];
    if (type > geometry.diagram.em * view.scale && overlaps(box, taken)) continue;
    taken.push(box);
    write(context, text, x, middle, theme.ink, theme);
  }
}

/** The projection is orthographic, so one bar holds for every depth. Returns its text. */
function drawScaleBar(context, { geometry, view, theme, micrometres }) {
  const pixelsPerUnit = view.scale / geometry.radius / (micrometres ?? 1);
  const unit = micrometres ? "µm" : (geometry.unit ?? "units");
  const most = Math.min(160, 0.3 * view.width) / pixelsPerUnit;
  const decade = 10 ** Math.floor(Math.log10(most));
  const length = decade * [5, 2, 1].find((factor) => factor * decade <= most * 1.001);
  const [width, text] = [length * pixelsPerUnit, `${formatNumber(length)} ${unit}`];
  const [left, top] = [view.width - 18 - width, view.height - 20];
  Object.assign(context, { fillStyle: theme.paper, font: font(12), textAlign: "center" });
  context.fillRect(left - 1, top - 1, width + 2, 5);
  context.fillStyle = theme.ink;
  context.fillRect(left, top, width, 3);
  write(context, text, left + width / 2, top - 10, theme.ink, theme);
  return text;
}

/** Each name takes the first free place around its node. A ringed node's, or one of few, may stand off, at the end of a line. */
function drawNames(context, picture) {
  const { geometry, view, theme, selected, marks } = picture;
  const spots = nodesToName(picture).map((node) => {
    const [x, y] = view.project(geometry.position(node));
    const ringed =
      node === selected || marks.some(({ nodes }) => nodes.length <= MOST_NAMED_MARKS && nodes.includes(node));
    return { node, x, y, ringed, radius: radiusOf(picture, node) + (ringed ? 5 : 0) };
  });
  const around = ({ x, y }, reach) => [x - reach, y - reach, 2 * reach, 2 * reach];
  const rings = spots.filter(({ ringed }) => ringed);
  const dots = spots.map((spot) => around(spot, 0.8 * spot.radius));
  // Another node's name beside a ring would be read as the ring's.
  const nearRings = rings.map((spot) => around(spot, spot.radius + 6));
  const dotsAndRings = [...dots, ...nearRings];
  const names = [];
  const isFree = (others) => (box) =>
    box[0] > 0 && box[0] + box[2] < view.width && !overlaps(box, names) && !overlaps(box, others);

  context.textAlign = "left";
  for (const spot of spots) {
    context.font = spot.ringed ? font(12, 600) : font(11);
    const text = shorten(context, geometry.names.get(spot.node) ?? "", 150);
    const { width } = context.measureText(text);
    let box = placesAround(spot, width, 0).find(isFree(spot.ringed ? dots : dotsAndRings));
    if (!box && (spot.ringed || spots.length <= MOST_NAMED_MARKS) && text) {
      const farther = [16, 32, 48].flatMap((gap) => placesAround(spot, width, gap));
      box = farther.find(isFree(dots)) ?? farther.find(isFree(nearRings)) ?? farther[0];
      drawLeader(context, spot, box, theme);
    }
    if (!box) continue;
    names.push([box[0] - 2, box[1], width + 4, box[3]]);
    write(context, text, box[0], box[1] + 7.5, theme.ink, theme);
  }
}

const overlaps = (a, boxes) =>
  boxes.some((b) => a[0] < b[0] + b[2] && b[0] < a[0] + a[2] && a[1] < b[1] + b[3] && b[1] < a[1] + a[3]);

/** Boxes for a name: right, left, above and below its node, and with a gap also on the diagonals. */
function placesAround({ x, y, radius }, width, gap) {
  const [right, left] = [x + radius + 3 + gap, x - radius - 3 - gap - width];
  const [above, below] = [y - radius - 15 - gap, y + radius + 2 + gap];
  const beside = [right, left].map((side) => [side, y - 7]);
  const upright = [above, below].map((level) => [x - width / 2, level]);
  const diagonal = gap ? [right, left].flatMap((side) => [above, below].map((level) => [side, level])) : [];
  return [...beside, ...upright, ...diagonal].map((corner) => [...corner, width, 14]);
}

function drawLeader(context, { x, y, radius }, [left, top, width, height], theme) {
  const [endX, endY] = [clamp(x, left - 1, left + width + 1), clamp(y, top, top + height)];
  const share = radius / Math.hypot(endX - x, endY - y);
  Object.assign(context, { strokeStyle: theme.ink, lineWidth: 1 });
  context.beginPath();
  context.moveTo(x + share * (endX - x), y + share * (endY - y));
  context.lineTo(endX, endY);
  context.stroke();
}

function drawAxes(context, { view, theme }) {
  const [x, y] = [36, view.height - 34];
  Object.assign(context, { font: font(10), textAlign: "center" });
  [..."xyz"].forEach((name, axis) => {
    const [dx, dy] = [view.axes[0][axis], -view.axes[1][axis]];
    const length = Math.hypot(dx, dy);
    if (length < 0.2) return;
    Object.assign(context, { strokeStyle: theme.muted, lineWidth: 1 });
    context.beginPath();
    context.moveTo(x, y);
    context.lineTo(x + 18 * dx, y + 18 * dy);
    context.stroke();
    write(context, name, x + dx * (18 + 7 / length), y + dy * (18 + 7 / length), theme.muted, theme);
  });
}

function write(context, text, x, y, colour, theme) {
  Object.assign(context, { strokeStyle: `${theme.paper}d8`, lineWidth: 3, fillStyle: colour });
  context.strokeText(text, x, y);
  context.fillText(text, x, y);
}
