// The bar under the picture: play and pause, a slider over log time with τ marked, and a field for any t.

import { button, icon, make } from "../dom.js";
import { formatNumber } from "../numbers.js";
import { explanation, roundTimes, timeText } from "./clock.js";

export class Timeline {
  #marked = null;
  #isTyping = false;

  constructor(player) {
    this.player = player;
    this.toggle = button("Play", icon("play"), () => player.toggle());
    this.toggle.classList.add("viewer-play");
    this.slider = make("input", {
      type: "range",
      min: 0,
      max: 1,
      step: "any",
      "aria-label": "Time",
      input: () => player.scrub(this.#frameNear(Number(this.slider.value))),
      keydown: (event) => this.#stepByKey(event),
      change: () => player.pause(),
    });
    this.marks = make("div", { class: "viewer-marks", "aria-hidden": true });
    this.typed = make("input", {
      type: "text",
      title: "Type any time, and press Enter",
      input: () => (this.#isTyping = true),
      change: () => {
        this.#isTyping = false;
        player.goTo(this.typed.value);
      },
    });
    const track = make("div", { class: "viewer-track" }, this.slider, this.marks);
    this.explanation = make("p", { class: "hint" });
    const field = make("label", {}, "t =", this.typed);
    this.root = make("div", { class: "viewer-timeline" }, this.toggle, track, field, this.explanation);
  }

  refresh() {
    const { film, frame, playing, walk } = this.player;
    this.root.hidden = !film;
    if (!film) return;
    const label = playing ? "Pause" : "Play";
    if (this.toggle.title !== label) {
      this.toggle.replaceChildren(icon(label.toLowerCase()));
      for (const name of ["title", "aria-label"]) this.toggle.setAttribute(name, label);
    }
    this.root.setAttribute("aria-busy", film.loading);
    this.slider.value = film.placeOf(frame?.t ?? 0);
    this.slider.setAttribute("aria-valuetext", timeText(frame?.t ?? 0, walk) + (walk.inSteps ? " steps" : ""));
    this.typed.setAttribute("aria-label", walk.inSteps ? "Time in steps" : "Time and its unit");
    this.explanation.textContent = explanation(walk);
    this.slider.style.setProperty("--played", `${100 * this.slider.value}%`);
    this.slider.style.setProperty("--loaded", `${100 * film.placeOf(film.frames.at(-1)?.t ?? 0)}%`);
    if (frame && !this.#isTyping) this.typed.value = timeText(frame.t, walk);
    if (this.#marked?.times !== film.times || this.#marked.walk !== walk) this.#mark(film.times, walk);
  }

  #frameNear(place) {
    const { film } = this.player;
    const gap = (frame) => Math.abs(film.placeOf(frame.t) - place);
    return film.frames.reduce((best, frame) => (gap(frame) < gap(best) ? frame : best), film.frames[0]);
  }

  /** An arrow key moves by one frame, however near or far that is. */
  #stepByKey(event) {
    const direction = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    const { film, frame } = this.player;
    if (!direction || !frame) return;
    event.preventDefault();
    this.player.scrub(film.frames[direction > 0 ? "find" : "findLast"](({ t }) => direction * (t - frame.t) > 0));
    this.player.pause();
  }

  #mark(times, walk) {
    this.#marked = { times, walk };
    const { relaxation, inSteps } = walk;
    const end = times.at(-1) ?? 0;
    const mark = (t, text, attributes) => {
      const element = make("span", attributes, text);
      element.style.left = `${100 * this.player.film.placeOf(t)}%`;
      return element;
    };
    const marks = (end ? [[0, "0"], ...roundTimes(2 * times[1], end, walk)] : []).map((each) => mark(...each));
    if (relaxation && relaxation <= end) {
      const text = `τ = ${inSteps ? formatNumber(relaxation) : timeText(relaxation, walk)}`;
      marks.push(mark(relaxation, text, { class: "viewer-relaxation" }));
    }
    this.marks.replaceChildren(...marks);
  }
}
