// The Walk page's animation: which frame the viewer shows, and when the next one comes.

import { action, field, make } from "../dom.js";
import { Charts } from "./charts.js";
import { chooseNodes } from "./choosing.js";
import { clockLines, parseTime, timeText } from "./clock.js";
import { Film } from "./film.js";
import { saveStrip, suggestedTimes } from "./strip.js";
import { Timeline } from "./timeline.js";
import { saveVideo } from "./video.js";

const players = new WeakMap();

/** Give a viewer the walk that pages/walk/picture.py describes. */
export function animate(viewer, walk) {
  if (!players.has(viewer)) players.set(viewer, new Player(viewer));
  players.get(viewer).update(walk);
}

class Player {
  film = null;
  frame = null;
  playing = false;

  #catchingUp = false; // frames show as they arrive, up to the one that the page opens on
  #wanted; // the URL's t, as last seen
  #followed = null;
  #timer = 0;
  #saving = false;

  constructor(viewer) {
    this.viewer = viewer;
    this.state = window.walkscope.state;
    this.timeline = new Timeline(this);
    this.charts = new Charts(this, viewer.closed);
    viewer.root.append(this.timeline.root);
    this.#addExports();
    viewer.stage.surface.addEventListener("keydown", (event) => {
      if (event.key !== " " || !this.film) return;
      event.preventDefault();
      this.toggle();
    });
    const unsubscribe = this.state.subscribe(() => this.#readState());
    viewer.closed.addEventListener("abort", () => {
      unsubscribe();
      this.#halt();
    });
  }

  update(walk) {
    // A number of steps is not a number of seconds.
    const isNewClock = this.walk && this.walk.model !== walk.model;
    this.walk = walk;
    if (isNewClock) this.state.set({ t: null });
    chooseNodes(this.viewer, walk);
    this.viewer.toolbar.refresh();
    if (walk.frames !== (this.film?.walk.frames ?? null)) this.#begin();
    else if (this.frame) this.#show(this.frame);
    this.viewer.stage.say(walk.notice);
    this.exports.hidden = !this.film;
    this.timeline.refresh();
    this.charts.replot();
  }

  /** A frame's colouring and clock. */
  look(frame) {
    const { film, walk } = this;
    return {
      colouring: film.colouring(frame, walk.fitted ? [frame] : [...film.frames, frame], walk.fitted),
      caption: clockLines(frame, walk),
    };
  }

  toggle() {
    if (this.playing) return this.pause();
    this.#halt();
    this.playing = true;
    this.#showOwnColours();
    if (this.frame?.t >= this.film.times.at(-1)) this.frame = null;
    this.#advance();
  }

  pause() {
    this.#halt();
    this.timeline.refresh();
    this.#writeTime();
  }

  scrub(frame) {
    this.#halt();
    if (frame) this.#show(frame);
  }

  /** Show any time, as typed. */
  goTo(text) {
    const { film, viewer } = this;
    this.#halt();
    this.timeline.refresh();
    const request = (this.request = {});
    return viewer.attempt(async () => {
      const t = parseTime(text, this.walk);
      viewer.stage.say(`Computing t = ${timeText(t, this.walk)}…`);
      const [frame] = await film.framesAt([t]);
      if (film !== this.film || viewer.closed.aborted) return;
      viewer.stage.say("");
      if (request !== this.request) return;
      this.#show(frame);
      this.charts.replot();
      this.pause();
    });
  }

  #showOwnColours() {
    if (this.viewer.scene.isRecoloured) this.viewer.toolbar.styling.choose({ colour: "" });
  }

  #begin() {
    this.#halt();
    this.film?.stop();
    this.film = this.walk.frames ? new Film(this.walk, this.viewer.closed, () => this.viewer.scene) : null;
    this.frame = null;
    this.stripTimes.value = "";
    this.#wanted = this.state.get("t");
    if (!this.film) return;
    const empty = { values: new Uint16Array(this.viewer.geometry.nodes), low: 0, high: 1 };
    this.viewer.recolour(this.film.colouring(empty, [empty], false), []);
    this.viewer.attempt(() => this.film.load(() => this.#arrived()));
    if (this.#wanted) queueMicrotask(() => this.goTo(this.#wanted));
    else this.#catchingUp = true;
  }

  #arrived() {
    const { frames, loading } = this.film;
    const newest = frames.at(-1);
    const opensHere = newest && (newest.opening || !loading);
    if (opensHere) this.stripTimes.value ||= suggestedTimes(newest.t, this.walk);
    if (newest && (this.#catchingUp || !this.frame)) this.#show(newest);
    else if (this.frame && !loading) this.#show(this.frame); // the colour bar now spans every frame
    if (opensHere) this.#catchingUp = false;
    this.timeline.refresh();
    this.charts.replot();
  }

  #advance() {
    const { frames, loading } = this.film;
    const next = frames.find(({ t }) => t > (this.frame?.t ?? -1));
    if (!next && !loading) return this.pause();
    if (next) this.#show(next);
    this.#writeTime();
    // Waiting for the screen as well means that a slow computer plays slowly, and skips nothing.
    const timer = (this.#timer = setTimeout(
      () => requestAnimationFrame(() => timer === this.#timer && this.#advance()),
      next ? this.film.millisecondsOf(next) - 8 : 50,
    ));
  }

  #writeTime() {
    if (this.frame) this.state.set({ t: (this.#wanted = String(this.frame.t)) });
  }

  #halt() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.playing = this.#catchingUp = false;
    this.request = null;
  }

  #show(frame) {
    this.frame = frame;
    const { colouring, caption } = this.look(frame);
    this.viewer.recolour(colouring, caption);
    this.timeline.refresh();
    this.charts.moveCursor();
  }

  #readState() {
    if (this.#followed !== this.state.get("node")) this.charts.replot();
    this.#followed = this.state.get("node");
    const t = this.state.get("t");
    if (t === this.#wanted) return;
    this.#wanted = t;
    if (t && this.film) this.goTo(t);
  }

  #addExports() {
    const { viewer } = this;
    const saving = (save) => async () => {
      if (this.#saving) return;
      this.#saving = true;
      this.pause();
      this.#showOwnColours();
      await viewer.attempt(save);
      this.#saving = false;
    };
    const saveValues = () => window.walkscope.run("walk.save_values", { t: this.frame?.t ?? 0 });
    this.stripTimes = make("input", { type: "text", title: "Times, with spaces or semicolons between them" });
    this.exports = make(
      "div",
      { class: "viewer-more" },
      make("hr"),
      field("Times", this.stripTimes),
      action(
        "Save strip of times",
        saving(() => saveStrip(this, this.stripTimes.value)),
      ),
      make("hr"),
      action(
        "Save video",
        saving(() => saveVideo(this)),
      ),
      action("Save values at this time (CSV)", saving(saveValues)),
      action(
        "Save curves (CSV)",
        saving(() => window.walkscope.run("walk.save_curves", {})),
      ),
    );
    viewer.toolbar.exports.panel.append(this.exports);
  }
}
