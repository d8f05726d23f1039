// What colour, size and width stand for. The choices go in the address, and the server lays them over the page's scene.

import { action, choices, field, icon, make, popover } from "./dom.js";
import { requestJson } from "./transport.js";

const HELD = "walkscope-held-range";
const BAR_KEYS = ["colour", "scale", "low", "high", "edge_colour", "edge_scale", "edge_low", "edge_high", "edge_log"];
const titled = (name) => name[0].toUpperCase() + name.slice(1).replace("-", " to ");

export class Styling {
  #columns = { nodes: [], edges: [] };
  #controls = [];
  #learned = null;

  constructor(viewer) {
    this.viewer = viewer;
    const all = (owners) => this.#columns[owners].map(([name]) => [name, name]);
    const amounts = (owners) => this.#columns[owners].filter(([, isAmount]) => isAmount).map(([name]) => [name, name]);
    const nodeBar = () => viewer.colouring?.kind === "values";
    const edgeBar = () => viewer.scene.colouredEdges?.colouring?.kind === "values";
    const hasEdgeColumns = () => this.#columns.edges.length > 0;
    const layouts = () => [["flat", "Flat diagram"], ["3d", viewer.whole.isAnatomy ? "Coordinates" : "3D"]];

    const own = () => (viewer.scene.walk?.frames ? viewer.scene.walk.title : viewer.scene.ownTitle) ?? "One colour";
    this.colourBy = this.#select("colour", () => [["", own()], ...all("nodes")]);
    Object.assign(this.colourBy, { ariaLabel: "Colour by", title: "Colour by" });
    this.colourBy.addEventListener("focus", () => this.#learnColumns());
    this.layout = this.#select("layout", layouts);
    this.hold = make("input", { type: "checkbox", change: () => this.#hold() });
    this.rows = [
      [field("Size by", this.#select("size", () => [["", "The colour"], ["same", "One size"], ...amounts("nodes")]))],
      [field("Colours", this.#scales("scale")), nodeBar],
      [this.#range("Range", ""), nodeBar],
      [make("hr"), hasEdgeColumns],
      [field("Edge colour", this.#select("edge_colour", () => [["", "Default"], ...all("edges")])), hasEdgeColumns],
      [field("Edge colours", this.#scales("edge_scale")), edgeBar],
      [this.#range("Edge range", "edge_"), edgeBar],
      [field("Log for edges", this.#bind("edge_log", make("input", { type: "checkbox" }))), () => edgeBar() && viewer.colouring],
      [
        field("Edge width", this.#select("edge_width", () => [["", "Default"], ...amounts("edges")])),
        () => hasEdgeColumns() && !viewer.showsTubes,
      ],
      [make("hr")],
      [field("Hold for other datasets", this.hold), () => nodeBar() || edgeBar()],
      [field("Drawn as", this.layout), () => viewer.scene.canBeFlat],
      [action("Put dragged nodes back", () => viewer.putBack()), () => viewer.geometry.moved?.size],
      [action("Reset the style", () => this.#reset())],
    ];
    this.root = popover("Style", icon("style"), this.rows.map(([row]) => row), () => this.#learnColumns()).root;
  }

  get chosen() {
    return Object.fromEntries(new URLSearchParams(window.walkscope.state.get(this.viewer.stateKey("style")) ?? ""));
  }

  choose(changes) {
    // A scale and a range that were chosen for one quantity do not carry over to another.
    const prefix = "colour" in changes ? "" : "edge_colour" in changes ? "edge_" : null;
    const forgotten = prefix === null ? [] : ["scale", "low", "high", "log"].map((key) => [prefix + key, ""]);
    const style = { ...this.chosen, ...Object.fromEntries(forgotten), ...changes };
    const text = new URLSearchParams(Object.entries(style).filter(([, value]) => value !== "")).toString();
    window.walkscope.state.set({ [this.viewer.stateKey("style")]: text || null });
    if (this.#held) this.#remember();
  }

  refresh() {
    const { viewer, chosen } = this;
    if (this.#learned !== viewer.whole) this.#adopt();
    for (const { name, control, entries } of this.#controls) {
      const listed = entries?.();
      if (listed && chosen[name] && !listed.some(([value]) => value === chosen[name])) listed.push([chosen[name], chosen[name]]);
      if (listed && control.listed !== JSON.stringify(listed)) {
        control.listed = JSON.stringify(listed);
        control.replaceChildren(...choices(listed));
      }
      if (control.type === "checkbox") control.checked = chosen[name] === "true";
      else if (listed || document.activeElement !== control) control.value = chosen[name] ?? "";
    }
    this.layout.value = viewer.geometry.diagram ? "flat" : "3d";
    this.hold.checked = Boolean(this.#held);
    for (const [row, applies] of this.rows) row.hidden = Boolean(applies) && !applies();
  }

  /** A range is held for one page, while this tab stays open. */
  get #held() {
    return JSON.parse(sessionStorage.getItem(`${HELD}:${this.viewer.scene.panel}`));
  }

  #hold() {
    if (!this.hold.checked) return sessionStorage.removeItem(`${HELD}:${this.viewer.scene.panel}`);
    const { painted, colouredEdges } = this.viewer.picture();
    const ends = (prefix, bar) => bar && { [`${prefix}low`]: bar.span[0], [`${prefix}high`]: bar.span[1] };
    this.choose({ ...ends("", painted.bar), ...ends("edge_", colouredEdges?.painted?.bar) });
    this.#remember();
  }

  #remember() {
    const { chosen, viewer } = this;
    const style = Object.fromEntries(BAR_KEYS.map((key) => [key, chosen[key] ?? ""]));
    sessionStorage.setItem(`${HELD}:${viewer.scene.panel}`, JSON.stringify({ style, log: Number(viewer.options.log) }));
  }

  #reset() {
    sessionStorage.removeItem(`${HELD}:${this.viewer.scene.panel}`);
    window.walkscope.state.set({ [this.viewer.stateKey("style")]: null });
  }

  #adopt() {
    const { viewer } = this;
    const held = this.#held;
    this.#learned = viewer.whole;
    this.#columns = { nodes: [], edges: [] };
    this.#learnColumns();
    if (!held) return;
    queueMicrotask(() => {
      if (held.log !== Number(viewer.options.log)) viewer.choose({ log: held.log });
      this.choose(held.style);
    });
  }

  /** Results come and go, so the lists are fetched again whenever they are about to be used. */
  #learnColumns() {
    const { viewer } = this;
    const { whole } = viewer;
    if (!whole.urls.columns) return; // Home's network is no dataset
    viewer.attempt(async () => {
      const columns = await requestJson(whole.urls.columns, { signal: viewer.closed });
      if (whole !== viewer.whole) return;
      this.#columns = columns;
      this.refresh();
    });
  }

  #scales(name) {
    const scales = () => this.viewer.scene.palette.scales.map((scale) => [scale, titled(scale)]);
    return this.#select(name, () => [["", "Default"], ...scales()]);
  }

  #range(label, prefix) {
    const ends = ["low", "high"].map((end) =>
      this.#bind(prefix + end, make("input", { type: "number", step: "any", placeholder: end, "aria-label": `${label}, ${end} end` })),
    );
    return make("div", { class: "viewer-field" }, make("span", {}, label), make("div", { class: "viewer-range" }, ...ends));
  }

  #select(name, entries) {
    return this.#bind(name, make("select"), entries);
  }

  #bind(name, control, entries = null) {
    control.addEventListener("change", () =>
      this.choose({ [name]: control.type === "checkbox" ? String(control.checked) : control.value }),
    );
    this.#controls.push({ name, control, entries });
    return control;
  }
}
