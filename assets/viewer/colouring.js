// Turns a scene's values or groups into one byte per node, the palette that the bytes index, and a legend.

import { clamp } from "./camera.js";
import { formatNumber, placeOn, valueAt } from "./numbers.js";

export const FAINT = 0; // drawn only as the network's outline
export const GREY = 1;
export const FIRST = 2;
const STEPS = 253;

export const rgb = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16) / 255);

/**
 * `focus` has a byte per node. `options.hide` is the share of the colour bar, from its low end, whose nodes turn faint.
 * The palette holds red, green, blue and prominence (0 to 1, which sets a node's size) for each code.
 */
export function paint(colouring, focus, nodes, colours, options) {
  const painted = {
    codes: new Uint8Array(nodes),
    palette: new Float32Array(4 * 256),
    bar: null,
    entries: [],
    title: colouring?.title,
  };
  painted.palette.set([...rgb(colours.grey), 0], 4 * GREY);
  if (colouring?.kind === "values") paintValues(painted, colouring, focus, colours, options);
  else if (colouring) paintGroups(painted, colouring, focus, colours);
  else {
    painted.palette.set([...rgb(colours.plain), 0.5], 4 * FIRST);
    for (let node = 0; node < nodes; node++) painted.codes[node] = focus && !focus[node] ? FAINT : FIRST;
    painted.entries.push({
      shape: "dot",
      colour: colours.plain,
      text: `${(focus ? sum(focus) : nodes).toLocaleString("en")} nodes`,
    });
  }
  return painted;
}

export const sum = (bytes) => bytes.reduce((total, byte) => total + byte, 0);

/** The `count` nodes in focus with the highest values, or with a `sign` of −1 the lowest; the most extreme first. */
export function extremes({ values, table }, focus, count, sign) {
  const valueOf = (node) => sign * (table ? table[values[node]] : values[node]);
  let [found, least] = [[], -Infinity];
  const trim = () => (found = found.sort((a, b) => valueOf(b) - valueOf(a)).slice(0, count));
  for (let node = 0; node < values.length; node++) {
    if ((focus && !focus[node]) || !(valueOf(node) > least)) continue;
    if (found.push(node) > 2 * count) least = valueOf(trim().at(-1));
  }
  return trim();
}

/** What to say of one node's colour. */
export function describe(colouring, node) {
  if (!colouring) return "";
  if (colouring.kind === "groups") return `${colouring.title}: ${groupName(colouring, colouring.labels[node])}`;
  const value = colouring.table ? colouring.table[colouring.values[node]] : colouring.values[node];
  if (value === 0 && colouring.zero) return `${colouring.title}: ${colouring.zero}`;
  return `${colouring.title}: ${Number.isNaN(value) ? missingText(colouring).toLowerCase() : formatNumber(value, colouring.table ? 3 : 4)}`;
}

function missingText({ missing = "No value", values }, log) {
  return log && values.some((value) => value <= 0) ? "0 or no value" : missing;
}

function groupName(colouring, label) {
  return label < 0 ? colouring.ungrouped : (colouring.names?.[label] ?? String(label + 1));
}

/** With a `table`, the values are indices into it. With `faintBelow`, what falls under the bar is faint. */
function paintValues(painted, colouring, focus, colours, options) {
  const { codes, palette } = painted;
  const { values, table, diverging, faintBelow } = colouring;
  const log = Boolean(options.log && colouring.logSpan);
  const span = (log ? colouring.logSpan : colouring.linearSpan) ?? [0, 1];
  const stops = colouring.stops ?? colours.sequential;
  const shades = stops.map(rgb);
  for (let step = 0; step <= STEPS; step++) {
    const at = (step / STEPS) * (shades.length - 1);
    const below = Math.min(Math.floor(at), shades.length - 2);
    const shade = shades[below].map((part, i) => part + (at - below) * (shades[below + 1][i] - part));
    palette.set([...shade, diverging ? Math.abs((2 * step) / STEPS - 1) : step / STEPS], 4 * (FIRST + step));
  }

  const place = placeOn(span, log);
  const codeOf = (value) => {
    if (faintBelow && !(value > 0 && value >= span[0] * 0.999)) return FAINT;
    if (!Number.isFinite(value) || (log && value <= 0)) return options.hide ? FAINT : GREY;
    const level = clamp(place(value), 0, 1);
    return (diverging ? Math.abs(2 * level - 1) : level) < options.hide ? FAINT : FIRST + Math.round(level * STEPS);
  };
  if (table && table.length < codes.length) {
    const lookup = new Uint8Array(table.length);
    for (let i = 0; i < table.length; i++) lookup[i] = codeOf(table[i]);
    for (let node = 0; node < codes.length; node++) codes[node] = lookup[values[node]];
  } else {
    for (let node = 0; node < codes.length; node++) codes[node] = codeOf(table ? table[values[node]] : values[node]);
  }
  if (focus) for (let node = 0; node < codes.length; node++) codes[node] *= focus[node];

  painted.bar = { stops, span, log, capped: colouring.capped, floored: colouring.floored, whole: colouring.whole };
  if (codes.includes(GREY))
    painted.entries.push({ shape: "dot", colour: colours.grey, text: missingText(colouring, log) });
  if (options.hide || (faintBelow && codes.includes(FAINT))) {
    const edge = (level) => formatNumber(valueAt(span, log, level), 2);
    const text = diverging
      ? `${edge(0.5 - options.hide / 2)} to ${edge(0.5 + options.hide / 2)}`
      : `Below ${edge(options.hide)}`;
    painted.entries.push({ shape: "faint", text: text === "Below 0" ? "Zero" : text });
  }
}

function paintGroups(painted, colouring, focus, colours) {
  const { codes, palette } = painted;
  const { labels } = colouring;
  colours.groups.forEach((colour, i) => palette.set([...rgb(colour), 0.5], 4 * (FIRST + i)));
  const present = new Set();
  for (let node = 0; node < codes.length; node++) {
    if (focus && !focus[node]) continue;
    codes[node] = labels[node] < 0 ? GREY : FIRST + (labels[node] % colours.groups.length);
    present.add(labels[node]);
  }
  const ungrouped = present.delete(-1);
  painted.groups = [...Int32Array.from(present).sort()].map((label) => ({
    shape: "dot",
    colour: colours.groups[label % colours.groups.length],
    text: groupName(colouring, label),
  }));
  if (ungrouped) painted.entries.push({ shape: "dot", colour: colours.grey, text: colouring.ungrouped });
}
