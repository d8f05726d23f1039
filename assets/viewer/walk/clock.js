// Times as the user types and reads them. A walk's time is a whole number of steps, or else seconds.

import { formatNumber } from "../numbers.js";

const UNITS = [
  ["days", 86_400, 3],
  ["h", 3600, 2],
  ["min", 60, 2],
  ["s", 1, 1],
  ["ms", 1e-3, 0],
]; // name, seconds, least count
const SPELLINGS = { d: "days", day: "days", hour: "h", hours: "h", hr: "h", sec: "s", "": "s" };
const MOST_MARKS = 6;

function duration(seconds, digits = 3) {
  const [unit, length] = UNITS.find(([, each, least]) => (seconds || 1) >= least * each);
  return `${formatNumber(seconds / length, digits)} ${unit}`;
}

/** As `parseTime` reads it back. */
export const timeText = (t, { inSteps }, digits) => (inSteps ? t.toLocaleString("en") : duration(t, digits).replaceAll(",", ""));

/**
 * "1200", "1,200" and "1.2e3" are all 1,200 steps. In real time a unit may follow, as in "1.5 h" or "0,5 min".
 * A mark that may or may not group thousands is a question, as in pages/kit/typed.py.
 */
export function parseTime(text, { inSteps, mostSteps }) {
  const plain = text.trim().replace(/(?<=^[1-9][\d,\s]*)[,\s](?=\d{3}(\D|$))/g, "");
  const quoted = `“${text.trim().slice(0, 30)}”`;
  const [, whole, mark, rest] = /^([1-9]\d{0,2})([.,])(\d{3})\s*[a-z]*$/i.exec(text.trim()) ?? [];
  if (mark === (inSteps ? "." : ","))
    throw new Error(`${quoted} may mean ${Number(`${whole}.${rest}`)} or ${whole}${rest}. Type which.`);
  if (inSteps) {
    const t = plain ? Number(plain) : NaN;
    if (Number.isInteger(t) && t >= 0 && t <= mostSteps) return t;
    throw new Error(`A time is a whole number of steps from 0 to ${formatNumber(mostSteps)}, and ${quoted} is not.`);
  }
  const [, amount, word] = /^(.*?[\d.])\s*([a-z]*)$/.exec(plain.toLowerCase().replace(",", ".")) ?? [];
  const t = Number(amount) * UNITS.find(([name]) => name === (SPELLINGS[word] ?? word))?.[1];
  if (Number.isFinite(t) && t >= 0) return Number(t.toPrecision(12));
  throw new Error(`A time is a number and then ms, s, min, h or days, such as “12 h”, and ${quoted} is not.`);
}

/** A few round times between the two, far apart on a log scale, each with its text. */
export function roundTimes(first, last, walk) {
  const powers = (from, to, unit) => Array.from({ length: to - from }, (_, i) => unit * 10 ** (from + i));
  const marks = walk.inSteps
    ? powers(0, 13, 1).map((t) => [t, formatNumber(t)])
    : [
        ...powers(-9, 3, 1e-3).map((t) => [t, `${formatNumber(t * 1e3)} ms`]),
        ...[["s", 1], ["min", 60], ["h", 3600]].flatMap(([unit, t]) => [[t, `1 ${unit}`], [10 * t, `10 ${unit}`]]).slice(0, -1),
        ...powers(0, 12, 1).map((days) => [days * 86_400, `${formatNumber(days)} day${days > 1 ? "s" : ""}`]),
      ];
  const within = marks.filter(([t]) => t >= first && t <= last);
  return within.filter((_, i) => i % Math.ceil(within.length / MOST_MARKS) === 0);
}

/** The lines of the clock over the picture. */
export function clockLines(frame, walk) {
  const { stepSeconds, relaxation, drains } = walk;
  const lines = [`t = ${timeText(frame.t, walk)}`];
  if (walk.inSteps && stepSeconds && frame.t) lines[0] += ` · ${duration(frame.t * stepSeconds)}`;
  if (relaxation) lines.push(`${formatNumber(frame.t / relaxation, 2)} relaxation times τ`);
  if (drains) lines.push(`${(100 * frame.measure).toFixed(1)}% arrived`);
  return lines;
}

/** What t and τ are, for the line under the slider. */
export function explanation(walk) {
  const t = walk.inSteps ? "t counts the walker's steps." : "t is the time since the start.";
  if (!walk.relaxation) return t;
  return `${t} τ, the relaxation time, is how long the walk takes to forget most of where it began.`;
}
