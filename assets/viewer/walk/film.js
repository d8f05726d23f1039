// The frames of one walk, as pages/walk/frames.py streams them.

import { clamp } from "../camera.js";
import { formatNumber } from "../numbers.js";
import { packets } from "../transport.js";

const TOP_CODE = 65535;
const FILM_MS = 10_000;
const LEAST_FRAME_MS = 105; // each frame's time goes in the address, which Safari lets change 100 times in 10 s

export class Film {
  /** The planned times. `frames` fills in the same order. */
  times = [];
  frames = [];
  loading = true;
  #stopping = new AbortController();
  #odd = null;

  /** `scene` gives the viewer's current scene, whose style the frames follow. */
  constructor(walk, closed, scene) {
    Object.assign(this, { walk, scene });
    this.signal = AbortSignal.any([closed, this.#stopping.signal]);
    // Code 0 is anything below the floor; the others are evenly spaced in log p, from the floor to 1.
    this.table = new Float32Array(TOP_CODE + 1).map(
      (_, code) => code && walk.floor ** ((TOP_CODE - code) / (TOP_CODE - 1)),
    );
  }

  async load(onArrival) {
    try {
      for await (const frame of this.#stream(this.walk.frames)) {
        if (frame.times) this.times = frame.times;
        else this.frames.push(frame);
        onArrival();
      }
    } finally {
      this.loading = false;
      this.times = this.frames.map(({ t }) => t);
      if (!this.signal.aborted) onArrival();
    }
  }

  /** The frames at any rising times. Only those that the film lacks are fetched. */
  async framesAt(times) {
    const missing = times.filter((t) => !this.frames.some((frame) => frame.t === t));
    const fetched = missing.length ? await this.#fetch({ times: missing }) : [];
    return times.map((t) => [...this.frames, ...fetched].find((frame) => frame.t === t));
  }

  get skipsOddSteps() {
    return this.walk.inSteps && this.times.length > 1 && !this.times.some((t) => t % 2);
  }

  /** One node's probability at the steps just before the frames, as points { t, y }. Empty until they arrive. */
  oddSteps(node, onArrival) {
    if (!this.skipsOddSteps || this.loading) return [];
    if (this.#odd?.node !== node) {
      const odd = (this.#odd = { node, points: [] });
      this.#fetch({ follow: node, times: this.times.slice(1).map((t) => t - 1) }).then(
        (found) => {
          odd.points = found.map(({ t, p }) => ({ t, y: p }));
          onArrival();
        },
        () => {}, // the curve of even steps stands, and is named as that
      );
    }
    return this.#odd.points;
  }

  /** A time's place in the film, from 0 to 1, in log time. */
  placeOf(t) {
    const unit = this.walk.inSteps ? 1 : (this.times[1] ?? 1);
    return Math.min(1, Math.log1p(t / unit) / Math.log1p((this.times.at(-1) || 1) / unit));
  }

  /** How long a frame stays, so that the film moves evenly through log time. */
  millisecondsOf({ t }) {
    const next = this.times.find((time) => time > t) ?? t;
    return clamp(FILM_MS * (this.placeOf(next) - this.placeOf(t)), LEAST_FRAME_MS, 380);
  }

  stop() {
    this.#stopping.abort();
  }

  /** A frame's colours, on a colour bar that suits all the frames in `among`. Unless `fitted`, the page bounds the bar. */
  colouring(frame, among, fitted) {
    const { floor, bar, title, peaks } = this.walk;
    const least = Math.min(...among.map(({ low }) => low));
    const most = Math.max(floor, ...among.map(({ high }) => high));
    const high = fitted ? most : Math.min(most, bar[1]);
    const low = Math.max(least, fitted ? Math.max(floor, high * 1e-4) : Math.min(bar[0], high / 10));
    const isEven = high < low * 1.001;
    const chosen = this.scene().isRecoloured ? {} : this.scene().frameBar;
    const ranged = (own, lowest) => {
      const ends = [chosen.low > lowest ? chosen.low : null, chosen.high].map((end, i) => end ?? own[i]);
      return ends[0] < ends[1] ? ends : own;
    };
    return {
      kind: "values",
      title,
      peaks,
      values: frame.values,
      table: this.table,
      zero: `below ${formatNumber(floor, 2)}`,
      log: true,
      faintBelow: true,
      stops: chosen.stops,
      capped: most > (chosen.high ?? high),
      logSpan: ranged(isEven ? [high / 2, high * 2] : [low, high], 0),
      linearSpan: ranged(isEven ? [0, high * 2] : [least, high], -Infinity),
    };
  }

  #fetch(query) {
    return Array.fromAsync(this.#stream(`${this.walk.frames}&${new URLSearchParams(query)}`));
  }

  async *#stream(url) {
    for await (const { header, body } of packets(url, { signal: this.signal })) {
      if (header.error) throw new Error(header.error);
      yield { ...header, values: new Uint16Array(body) };
    }
  }
}
