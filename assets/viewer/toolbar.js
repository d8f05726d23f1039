// The controls above the picture. They read and set the viewer's options, and hold no state of their own.

import { action, button, choices, field, icon, make, popover } from "./dom.js";
import { saveFigure } from "./export.js";
import { PaperForm } from "./paper.js";
import { searchBox } from "./search.js";
import { Styling } from "./styling.js";

const NAMINGS = ["Best connected", "Highest values", "Lowest values", "The selection"];

export class Toolbar {
  #controls = [];

  constructor(viewer) {
    this.viewer = viewer;
    const solid = () => !viewer.geometry.flat;
    const scaled = () => viewer.colouring ?? viewer.scene.colouredEdges?.colouring;
    const valued = () => scaled()?.kind === "values";
    const cut = () => solid() && viewer.options.slab > 0;
    const named = () => viewer.options.names;

    this.styling = new Styling(viewer);
    this.axisViews = [..."xyz"].map((name, axis) =>
      button(`View along ${name}`, name, () => viewer.move((camera) => camera.lookAlong(axis))),
    );
    this.selectTools = ["lasso", "box"].map((tool) => [
      tool,
      button(`Select with a ${tool}`, icon(tool), () => viewer.pointer.useTool(viewer.pointer.tool === tool ? null : tool)),
    ]);
    this.focusTool = button("Zoom to the highlighted nodes", icon("focus"), () =>
      viewer.move((camera) => camera.frame(viewer.scene.focus)),
    );
    const slabs = choices(["None", "Across x", "Across y", "Across z"].map((text, value) => [value, text]));
    const display = popover("Display", icon("display"), [
      this.#field("Edges", "edges", { type: "checkbox" }),
      this.#field("Tubes", "tubes", { type: "checkbox" }, () => viewer.geometry.hasTubes && viewer.options.edges),
      this.#field("Scale bar", "ruler", { type: "checkbox" }, () => viewer.geometry.isAnatomy),
      this.#field("Names", "names", { type: "checkbox" }),
      this.#field("Which", "naming", choices([...NAMINGS.entries()]), named),
      this.#field("How many", "most", { type: "number", min: 1, max: 500 }, named),
      this.#field("Node size", "size", { type: "range", min: 0.3, max: 2.5, step: 0.1 }),
      this.#field("Log scale", "log", { type: "checkbox" }, () => valued() && scaled().logSpan),
      this.#field("Hide low values", "hide", { type: "range", min: 0, max: 0.98, step: 0.02 }, valued),
      this.#field("High values in front", "peaks", { type: "checkbox" }, () => valued() && viewer.colouring && solid()),
      this.#field("Fade with depth", "depth", { type: "range", min: 0, max: 2, step: 0.1 }, solid),
      this.#field("Slab cut", "slab", slabs, solid),
      this.#field("Slab position", "at", { type: "range", min: -1, max: 1, step: 0.02 }, cut),
      this.#field("Slab thickness", "thick", { type: "range", min: 0.01, max: 1, step: 0.01 }, cut),
    ]);
    this.paper = new PaperForm(["svg", "pdf", "png", "tiff", "cx2"]);
    const save = action("Save figure", () => viewer.attempt(async () => saveFigure(viewer, await this.paper.chosen())));
    const refreshPaper = () => viewer.attempt(() => this.paper.refresh());
    this.exports = popover("Export", icon("download"), [this.paper.root, save], refreshPaper);

    const reset = button("Reset the view", icon("reset"), () => viewer.move((camera) => camera.reset()));
    const tools = make(
      "div",
      { class: "viewer-tools" },
      ...this.selectTools.map(([, control]) => control),
      ...this.axisViews,
      this.focusTool,
      reset,
      this.styling.root,
      display.root,
      this.exports.root,
    );
    this.root = make(
      "fieldset",
      { class: "viewer-toolbar", "aria-label": "Viewer controls", disabled: "" },
      searchBox(viewer),
      this.styling.colourBy,
      tools,
    );
    this.focusTool.hidden = true;
  }

  refresh() {
    const { geometry, options, scene, pointer, selection } = this.viewer;
    this.root.disabled = false;
    this.styling.refresh();
    for (const axisView of this.axisViews) axisView.hidden = geometry.flat;
    this.focusTool.hidden = !scene.focus || scene.inFocus === geometry.diagram?.nodes.length;
    for (const [name, control] of this.selectTools) {
      control.hidden = !selection.isShared;
      control.setAttribute("aria-pressed", name === pointer.tool);
    }
    for (const { name, control, row, applies } of this.#controls) {
      if (control.type !== "number" || document.activeElement !== control)
        control[control.type === "checkbox" ? "checked" : "value"] = options[name];
      if (row) row.hidden = !applies();
    }
  }

  #field(label, name, kind, applies = () => true) {
    const control = Array.isArray(kind) ? make("select", {}, ...kind) : make("input", kind);
    const row = field(label, control);
    this.#bind(name, control, { row, applies });
    return row;
  }

  #bind(name, control, more = {}) {
    control.addEventListener("input", () =>
      this.viewer.choose({ [name]: Number(control.type === "checkbox" ? control.checked : control.value) }),
    );
    this.#controls.push({ name, control, ...more });
    return control;
  }
}
