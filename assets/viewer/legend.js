// The colour bar and the legend, drawn on a 2D canvas so that the screen and every export show the same one.

import { formatNumber, placeOn, ticks } from "./numbers.js";

const LINE = 18;
const PADDING = 10;
const WIDEST = 190;

export const font = (size, weight = 400) => `${weight} ${size}px ${getComputedStyle(document.body).fontFamily}`;

/** Draw the legend with its corner at (0, 0), in at most `height` pixels. Returns what it says, for screen readers. */
export function drawLegend(context, picture, height, mostGroups) {
  const { painted, colouredEdges, isOfEdges, links, marks, theme, peaks, options } = picture;
  const overlays = [
    ...links.filter(({ title }) => title).map(({ title, colour }) => ({ shape: "line", colour, text: title })),
    ...marks.map(({ title, colour }) => ({ shape: "ring", colour, text: title })),
    ...(peaks ? [{ text: "Highest in front" }] : []),
    ...(options.edges || links.length ? [] : [{ text: "Edges hidden" }]),
  ];
  const keys = [...(isOfEdges ? [] : [painted]), ...(colouredEdges ? [colouredEdges.painted] : [])];
  context.save();
  const said = keys.map((key, place) => {
    const own = key.entries.filter(({ text }) => !overlays.some((overlay) => overlay.text === text));
    const others = place === keys.length - 1 ? [...own, ...overlays] : own;
    return drawKey(context, key, others, theme, height / keys.length, mostGroups);
  });
  context.restore();
  return said.join("; ");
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
  const drawnHeight = 2 * PADDING + LINE * (title.length + entries.length) + (bar ? barHeight + 20 : 0);
  context.roundRect(0, 0, 2 * PADDING + Math.max(titleWidth, 20 + textWidth), drawnHeight, 8);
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
    drawSwatch(context, entry, PADDING + 6, top + LINE * (i + 0.5), theme);
    context.fillStyle = entry.shape ? theme.ink : theme.muted;
    context.fillText(texts[i], PADDING + 20, top + LINE * (i + 0.5));
  });
  context.translate(0, drawnHeight);
  const range =
    bar && `${bar.log ? "log" : "linear"} scale from ${bar.span.map((end) => formatNumber(end)).join(" to ")}`;
  return [painted.title, range, ...entries.map(({ text }) => text)].filter(Boolean).join("; ");
}

function barTicks({ span, log, capped, whole }) {
  const place = placeOn(span, log);
  const digits = Math.min(
    7,
    3 + Math.max(0, Math.round(Math.log10(Math.max(...span.map(Math.abs)) / (span[1] - span[0])))),
  );
  const values = ticks(span, log).filter((value) => !whole || Math.abs(value - Math.round(value)) < 1e-9);
  const marked = values.map((value) => ({ place: place(value), text: formatNumber(value, digits) }));
  return capped
    ? [...marked.filter((tick) => tick.place < 0.9), { place: 1, text: `≥ ${formatNumber(span[1], 2)}` }]
    : marked;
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

function drawSwatch(context, { shape, colour }, x, y, theme) {
  Object.assign(context, { fillStyle: colour ?? theme.faint, strokeStyle: colour, lineWidth: 2 });
  context.beginPath();
  if (shape === "line") context.roundRect(x - 7, y - 1.25, 14, 2.5, 1);
  else if (shape) context.arc(x, y, shape === "faint" ? 2.5 : 5, 0, 2 * Math.PI);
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
