// The charts of the walk over time. The page draws their empty axes; their curves come from the film's frames.

import { roundTimes, timeText } from "./clock.js";

export class Charts {
  #curves = {}; // by chart, a list of points { t, y } for each of its traces
  #filled = new WeakMap(); // a plot → the data that it was last given
  #waiting = 0;

  constructor(player, closed) {
    this.player = player;
    // The page draws a chart afresh whenever its title or the theme changes.
    const observer = new MutationObserver((changes) => {
      if (changes.some(({ target }) => target.closest?.("[data-walk-chart]"))) this.#later();
    });
    observer.observe(document.body, { childList: true, subtree: true, attributeFilter: ["data-film"] });
    closed.addEventListener("abort", () => {
      observer.disconnect();
      clearTimeout(this.#waiting);
    });
  }

  /** The frames or the followed node have changed. */
  replot() {
    const { film, frame, viewer, walk } = this.player;
    const typed = frame && film && !film.frames.includes(frame) ? [frame] : [];
    const frames = film?.frames.filter(({ t }) => t > 0) ?? []; // a log axis has no place for t = 0
    const node = viewer.selection.clicked ?? walk.followed;
    const odd = film?.oddSteps(node, () => this.replot()) ?? [];
    const known = [...frames, ...typed].map(({ t, values }) => ({ t, y: film.table[values[node]] }));
    const history = [...new Map([...known, ...odd].map((point) => [point.t, point])).values()]
      .filter(({ t }) => t > 0)
      .sort((a, b) => a.t - b.t);
    this.#curves = {
      measure: [frames.map(({ t, measure }) => ({ t, y: measure }))],
      displacement: [frames.map(({ t, displacement }) => ({ t, y: displacement }))],
      history: film?.skipsOddSteps ? [0, 1].map((side) => history.filter(({ t }) => t % 2 === side)) : [history],
    };
    this.#filled = new WeakMap();
    this.#later();
  }

  moveCursor() {
    const { frame, film } = this.player;
    for (const { plot, isOwn } of this.#plots()) {
      const t = isOwn ? frame?.t : 0;
      const cursor = { visible: t > 0 && t <= film.times.at(-1), x0: t || 1, x1: t || 1 };
      if (plot.layout.shapes[0].x0 === cursor.x0 && plot.layout.shapes[0].visible === cursor.visible) continue;
      // Not relayout: Dash answers that event by drawing its own figure again, which has no curve.
      const [line, ...others] = plot.layout.shapes;
      window.Plotly.react(plot, plot.data, { ...plot.layout, shapes: [{ ...line, ...cursor }, ...others] });
    }
  }

  #later() {
    this.#waiting ||= setTimeout(() => {
      this.#waiting = 0;
      this.#fill();
    }, 120);
  }

  /** A chart of another walk than the film's, or of one that has no frames, is emptied. */
  #fill() {
    const { walk } = this.player;
    for (const { name, plot, isOwn } of this.#plots()) {
      const last = this.#filled.get(plot);
      if (last && last.x === plot.data[0].x && last.isOwn === isOwn) continue;
      const curves = isOwn ? this.#curves[name] : [];
      const data = plot.data.map((trace, place) => {
        const points = curves[place] ?? [];
        const x = points.map(({ t }) => t);
        return { ...trace, x, customdata: x, text: x.map((t) => timeText(t, walk)), y: points.map(({ y }) => y) };
      });
      const xaxis = { ...plot.layout.xaxis, ...(isOwn && this.#timeAxis(curves)) };
      window.Plotly.react(plot, data, { ...plot.layout, xaxis, showlegend: curves.length > 1 });
      this.#filled.set(plot, { x: plot.data[0].x, isOwn });
    }
    this.moveCursor();
  }

  #timeAxis(curves) {
    const { film, walk } = this.player;
    if (film.times.length < 2) return {};
    const [first, last] = [curves.length > 1 ? 1 : film.times[1], film.times.at(-1)];
    const axis = { range: [Math.log10(first) - 0.05, Math.log10(last) + 0.05], autorange: false };
    const marks = roundTimes(first, last, walk);
    const text = !walk.inSteps ? "t" : film.skipsOddSteps && curves.length < 2 ? "t (even steps)" : "t (steps)";
    const ticks = { tickmode: "array", tickvals: marks.map(([t]) => t), ticktext: marks.map(([, name]) => name) };
    return { ...axis, ...ticks, title: { text, standoff: 7 } };
  }

  #plots() {
    const { film, walk } = this.player;
    return [...document.querySelectorAll("[data-walk-chart] .js-plotly-plot")]
      .filter((plot) => plot.data?.length)
      .map((plot) => {
        const { walkChart: name, film: key } = plot.closest("[data-walk-chart]").dataset;
        return { name, plot, isOwn: Boolean(film) && key === walk.key };
      });
  }
}
