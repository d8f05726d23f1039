// Several times side by side, on one colour bar.

import { make } from "../dom.js";
import { fileName, snapshot, toBlob } from "../export.js";
import { drawLegend } from "../legend.js";
import { clockLines, parseTime, timeText } from "./clock.js";

const MOST_TIMES = 8;
const [PANEL, WIDE_PANEL, LEGEND_WIDTH, GAP] = [400, 640, 150, 12];

/** Round times on both sides of the one that the page opens on; even ones, for steps. */
export function suggestedTimes(t, walk) {
  const around = [1 / 16, 1 / 4, 1, 4].map((factor) => t * factor);
  if (!walk.inSteps) return around.map((each) => timeText(each, walk, 1)).join("; ");
  const rounded = around.map((each) => 2 * Math.ceil(Number(each.toPrecision(1)) / 2));
  return (t < 16 ? [1, 2, 4, 16] : [...new Set(rounded)]).join(" ");
}

function typedTimes(text, walk) {
  // A comma before exactly three digits could be a thousands mark or a separator; with spaces in the text, it is a mark.
  const ofSteps = /\s/.test(text) ? /[,;]?\s+|;|,(?!\d{3}(?:\D|$))/ : /[,;]/;
  const typed = text.split(walk.inSteps ? ofSteps : /;|,\s|(?<=[a-z]),|\s+(?=\d)/).filter((part) => part.trim());
  const times = [...new Set(typed.map((part) => parseTime(part, walk)))].sort((a, b) => a - b);
  if (times.length && times.length <= MOST_TIMES) return times;
  throw new Error(`A strip shows 1 to ${MOST_TIMES} times, such as “${walk.inSteps ? "10 100 1000" : "1 min; 1 h"}”.`);
}

export async function saveStrip({ viewer, film, walk }, text, width) {
  const times = typedTimes(text.trim(), walk);
  viewer.stage.say("Drawing the strip…");
  const frames = await film.framesAt(times);
  // The whole network fits any panel. A view that the user has framed keeps the shape of the screen.
  const size = viewer.camera.atHome ? { width: PANEL, height: PANEL, inset: 0 } : {};
  const pictures = frames.map((frame) =>
    viewer.picture({ ...size, colouring: film.colouring(frame, frames, false), caption: clockLines(frame, walk) }),
  );

  const { view, theme } = pictures[0];
  const isWide = view.width > view.height;
  const shrink = (isWide ? WIDE_PANEL : PANEL) / view.width;
  const [panelWidth, panelHeight] = [view.width * shrink, view.height * shrink];
  const rows = Math.ceil(times.length / (isWide ? 2 : 4));
  const columns = Math.ceil(times.length / rows);
  const pixel = width / (LEGEND_WIDTH + columns * (panelWidth + GAP));
  const canvas = make("canvas", { width, height: Math.round((GAP + rows * (panelHeight + GAP)) * pixel) });
  const context = canvas.getContext("2d");
  Object.assign(context, { fillStyle: theme.paper, strokeStyle: theme.faint });
  context.fillRect(0, 0, canvas.width, canvas.height);
  for (const [i, picture] of pictures.entries()) {
    const corner = [
      LEGEND_WIDTH + (i % columns) * (panelWidth + GAP),
      GAP + Math.floor(i / columns) * (panelHeight + GAP),
    ].map((part) => Math.round(part * pixel));
    const panel = await snapshot(viewer, picture, pixel * shrink, { legend: false });
    context.drawImage(panel, ...corner);
    context.strokeRect(...corner, panel.width, panel.height);
  }
  context.scale(pixel, pixel);
  context.translate(6, 6);
  drawLegend(
    context,
    pictures.reduce((a, b) => (b.painted.entries.length > a.painted.entries.length ? b : a)),
    panelHeight - 12,
    0,
  );
  window.walkscope.save(await toBlob(canvas), `${fileName(viewer, "walk strip")}.png`);
  viewer.stage.say("");
}
