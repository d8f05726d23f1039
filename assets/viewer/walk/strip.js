// Several times side by side, on one colour bar.

import { saveFigure } from "../export.js";
import { clockLines, parseTime, timeText } from "./clock.js";

const MOST_TIMES = 8;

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

export async function saveStrip({ viewer, film, walk }, text) {
  const [times, paper] = [typedTimes(text.trim(), walk), await viewer.toolbar.paper.chosen()];
  if (paper.format === "cx2") throw new Error("Cytoscape takes one time. Choose another format for a strip.");
  viewer.stage.say("Computing the strip…");
  const frames = await film.framesAt(times);
  const moments = frames.map((frame) => ({
    colouring: film.colouring(frame, frames, false),
    caption: clockLines(frame, walk),
  }));
  await saveFigure(viewer, paper, moments, "walk strip");
}
