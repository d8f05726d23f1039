// The colour bar and the legend, drawn on a 2D canvas for the screen and for videos.

import { formatNumber, placeOn, ticks } from "./numbers.js";
import { edgeStyle, sizedRadius, sizedWidth } from "./style.js";

const LINE = 18;
const PADDING = 10;
const WIDEST = 190;

export const font = (size, weight = 400) => `${weight} ${size}px ${getComputedStyle(document.body).fontFamily}`;

/** Draw the legend with its corner at (0, 0), in at most `height` pixels. Returns what it says, for screen readers. */
export function drawLegend(context, picture, height, mostGroups) {
  const { painted, colouredEdges, isOfEdges, links, marks, theme, peaks, options } = picture;
  const overlays = [
    ...(colouredEdges?.isSigned && !picture.tubes ? signEntries(colouredEdges, theme) : []),
    ...links.filter(({ title }) => title).map(({ title, colour }) => ({ shape: "line", colour, text: title })),
    ...marks.map(({ title, colour }) => ({ shape: "ring", colour, text: title })),
    ...(peaks ? [{ text: "Highest in front" }] : []),
    ...(options.edges || links.length ? [] : [{ text: "Edges hidden" }]),
  ];
  const hidesNodes = isOfEdges || (picture.tubes && colouredEdges?.painted);
  const keys = [...(hidesNodes ? [] : [painted]), ...(colouredEdges?.painted ? [colouredEdges.painted] : [])];
  const share = (height - 100 * sizeKeys(picture).length) / keys.length;
  keys.push(...sizeKeys(picture));
  context.save();
  const said = keys.map((key, place) => {
    const own = key.entries.filter(({ text }) => !overlays.some((overlay) => overlay.text === text));
    const others = place === keys.length - 1 ? [...own, ...overlays] : own;
    return drawKey(context, key, others, theme, share, mostGroups);
  });
  context.restore();
  return said.join("; ");
}

function signEntries({ hasArrows }, { edge: colour }) {
  return [
    { shape: "line", colour, text: "Positive", head: hasArrows && "arrow" },
    { shape: "line", colour, text: "Negative", head: hasArrows && "bar", dashed: true },
  ];
}

function sizeKeys({ sizes, colouredEdges, tubes, style, view, theme }) {
  const keyOf = ({ title, key }, look) => ({
    title,
    entries: key.map(([value, level]) => ({ text: formatNumber(value), ...look(level) })),
  });
  const dot = (level) => ({ shape: "dot", size: sizedRadius(style, level) });
  const line = (level) => ({ shape: "line", colour: theme.edge, size: sizedWidth(edgeStyle(colouredEdges, view).width, level) });
  const keys = [sizes && keyOf(sizes, dot), !tubes && colouredEdges?.widths && keyOf(colouredEdges.widths, line)];
  return keys.filter((key) => key?.entries?.length);
}

/** The key to one colouring, and then the other entries. It moves the context to below itself. */
function drawKey(context, painted, others, theme, height, mostGroups) {
  const { bar, groups = [] } = painted;
  context.font = font(12, 600);
  const title = wrap(context, painted.title ?? "", bar ? 124 : WIDEST);
  const titleWidth = Math.max(0, ...title.map((line) => context.measureText(line).width));
  const spare = height - 2 * PADDING - LINE * (title.length + others.length);
  const room = Math.max(2, Math.min(mostGroups, Math.floor(spare / LINE)));
  const listed =
    groups.length > room
      ? [...groups.slice(0, room - 1), { text: `and ${(groups.length - room + 1).toLocaleString("en")} more` }]
      : groups;
  const entries = [...listed, ...others];
  const heights = entries.map(({ shape, size = 0 }) => Math.max(LINE, shape === "dot" ? 2 * size + 3 : 0));
  const indent = Math.max(LINE, ...heights) + 2;
  const barHeight = bar ? Math.max(50, Math.min(170, spare - 20)) : 0;
  const marked = bar ? barTicks(bar) : [];

  context.font = font(12);
  const texts = entries.map(({ text }) => shorten(context, text, WIDEST));
  const textWidth = Math.max(
    0,
    ...[...texts, ...marked.map(({ text }) => text)].map((text) => context.measureText(text).width),
  );
  context.fillStyle = `${theme.paper}d0`;
  context.beginPath();
  const drawnHeight = 2 * PADDING + LINE * title.length + heights.reduce((a, b) => a + b, 0) + (bar ? barHeight + 20 : 0);
  context.roundRect(0, 0, 2 * PADDING + Math.max(titleWidth, indent + textWidth), drawnHeight, 8);
  context.fill();

  Object.assign(context, { textBaseline: "middle", textAlign: "left", fillStyle: theme.ink, font: font(12, 600) });
  title.forEach((line, i) => context.fillText(line, PADDING, PADDING + LINE * (i + 0.5)));
  let top = PADDING + LINE * title.length;
  context.font = font(12);
  if (bar) {
    drawBar(context, bar.stops, marked, top + 10, barHeight, theme);
    top += barHeight + 20;
  }
  entries.forEach((entry, i) => {
    drawSwatch(context, entry, PADDING + indent / 2 - 4, top + heights[i] / 2, theme);
    context.fillStyle = entry.shape ? theme.ink : theme.muted;
    context.fillText(texts[i], PADDING + indent, top + heights[i] / 2);
    top += heights[i];
  });
  context.translate(0, drawnHeight);
  const range =
    bar && `${bar.log ? "log" : "linear"} scale from ${bar.span.map((end) => formatNumber(end)).join(" to ")}`;
  return [painted.title, range, ...entries.map(({ text }) => text)].filter(Boolean).join("; ");
}

function barTicks({ span, log, capped, floored, whole }) {
  const place = placeOn(span, log);
  const digits = Math.min(
    7,
    3 + Math.max(0, Math.round(Math.log10(Math.max(...span.map(Math.abs)) / (span[1] - span[0])))),
  );
  const values = ticks(span, log).filter((value) => !whole || Math.abs(value - Math.round(value)) < 1e-9);
  const marked = values.map((value) => ({ place: place(value), text: formatNumber(value, digits) }));
  return [
    ...marked.filter((tick) => !(capped && tick.place >= 0.9) && !(floored && tick.place <= 0.1)),
    ...(capped ? [{ place: 1, text: `≥ ${formatNumber(span[1])}` }] : []),
    ...(floored ? [{ place: 0, text: `≤ ${formatNumber(span[0])}` }] : []),
  ];
}

function drawBar(context, stops, marked, top, height, theme) {
  const gradient = context.createLinearGradient(0, top + height, 0, top);
  stops.forEach((colour, i) => gradient.addColorStop(i / (stops.length - 1), colour));
  context.fillStyle = gradient;
  context.beginPath();
  context.roundRect(PADDING, top, 11, height, 2);
  context.fill();
  for (const { place, text } of marked) {
    const y = top + height * (1 - place);
    context.fillStyle = theme.muted;
    context.fillRect(PADDING + 11, y - 0.5, 4, 1);
    context.fillStyle = theme.ink;
    context.fillText(text, PADDING + 20, y);
  }
}

function drawSwatch(context, { shape, colour, size, dashed, head }, x, y, theme) {
  Object.assign(context, { fillStyle: colour ?? theme.faint, strokeStyle: colour, lineWidth: 2 });
  context.beginPath();
  if (shape === "line") {
    const width = size ?? (head || dashed ? 1.6 : 2.5);
    for (const left of dashed ? [-7, -1.5, 4] : [-7]) context.rect(x + left, y - width / 2, dashed ? 3.5 : 14, width);
    if (head === "bar") context.rect(x + 7, y - 4, 2, 8);
    if (head === "arrow") {
      context.moveTo(x + 3, y - 3.5);
      context.lineTo(x + 10, y);
      context.lineTo(x + 3, y + 3.5);
    }
  } else if (shape) context.arc(x, y, size ?? (shape === "faint" ? 2.5 : 5), 0, 2 * Math.PI);
  if (shape === "ring") context.stroke();
  else context.fill();
}

export function shorten(context, text, width) {
  if (context.measureText(text).width <= width) return text;
  const letters = [...text].slice(0, 80);
  while (letters.length && context.measureText(`${letters.join("")}…`).width > width) letters.pop();
  return `${letters.join("")}…`;
}

function wrap(context, text, width) {
  const lines = [];
  for (const word of text.split(/(?<!=) (?!=)/).filter(Boolean)) {
    if (lines.length && context.measureText(`${lines.at(-1)} ${word}`).width <= width)
      lines.push(`${lines.pop()} ${word}`);
    else lines.push(word);
  }
  return [...lines.slice(0, 3), lines.slice(3).join(" ")].filter(Boolean).map((line) => shorten(context, line, WIDEST));
}
