// The controls above the picture. They read and set the viewer's options, and hold no state of their own.

import { button, choices, field, icon, make, popover } from "./dom.js";
import { savePicture } from "./export.js";
import { searchBox } from "./search.js";

const WIDTHS = [1600, 2400, 3600, 4800];

export class Toolbar {
  #controls = [];

  constructor(viewer) {
    this.viewer = viewer;
    const solid = () => !viewer.geometry.flat;
    const scaled = () => viewer.colouring ?? viewer.scene.colouredEdges?.colouring;
    const valued = () => scaled()?.kind === "values";
    const cut = () => solid() && viewer.options.slab > 0;

    this.colourBy = this.#bind("colour", make("select", { "aria-label": "Colour by", title: "Colour by" }));
    this.axisViews = [..."xyz"].map((name, axis) =>
      button(`View along ${name}`, name, () => viewer.move((camera) => camera.lookAlong(axis))),
    );
    this.selectTools = ["lasso", "box"].map((tool) => [
      tool,
      button(`Select with a ${tool}`, icon(tool), () => viewer.useTool(viewer.tool === tool ? null : tool)),
    ]);
    this.focusTool = button("Zoom to the highlighted nodes", icon("focus"), () =>
      viewer.move((camera) => camera.frame(viewer.scene.focus)),
    );
    const display = popover(
      "Display",
      icon("display"),
      this.#field("Edges", "edges", { type: "checkbox" }),
      this.#field("Names", "names", { type: "checkbox" }, () => viewer.scene.byDegree.length),
      this.#field("Node size", "size", { type: "range", min: 0.3, max: 2.5, step: 0.1 }),
      this.#field("Log scale", "log", { type: "checkbox" }, () => valued() && scaled().logSpan),
      this.#field("Hide low values", "hide", { type: "range", min: 0, max: 0.98, step: 0.02 }, valued),
      this.#field("High values in front", "peaks", { type: "checkbox" }, () => valued() && viewer.colouring && solid()),
      this.#field(
        "Slab cut",
        "slab",
        choices([
          [0, "None"],
          [1, "Across x"],
          [2, "Across y"],
          [3, "Across z"],
        ]),
        solid,
      ),
      this.#field("Slab position", "at", { type: "range", min: -1, max: 1, step: 0.02 }, cut),
      this.#field("Slab thickness", "thick", { type: "range", min: 0.01, max: 1, step: 0.01 }, cut),
    );
    this.exportWidth = make(
      "select",
      {},
      ...choices(WIDTHS.map((width) => [width, `${width.toLocaleString("en")} pixels`])),
    );
    this.exportWidth.value = 2400;
    const save = () => viewer.attempt(() => savePicture(viewer, Number(this.exportWidth.value)));
    this.exports = popover(
      "Export",
      icon("download"),
      field("Width", this.exportWidth),
      action("Save picture (PNG)", save),
    );

    const reset = button("Reset the view", icon("reset"), () => viewer.move((camera) => camera.reset()));
    const tools = make(
      "div",
      { class: "viewer-tools" },
      ...this.selectTools.map(([, control]) => control),
      ...this.axisViews,
      this.focusTool,
      reset,
      display.root,
      this.exports.root,
    );
    this.root = make(
      "fieldset",
      { class: "viewer-toolbar", "aria-label": "Viewer controls", disabled: "" },
      searchBox(viewer),
      this.colourBy,
      tools,
    );
    this.focusTool.hidden = true;
  }

  refresh() {
    const { geometry, options, scene, tool, hasSelection } = this.viewer;
    this.root.disabled = false;
    const texts = [(scene.colouring ?? scene.colouredEdges?.colouring)?.title ?? "One colour", ...geometry.attributes];
    if (texts.length !== this.colourBy.length || texts.some((text, i) => text !== this.colourBy[i].textContent)) {
      this.colourBy.replaceChildren(...choices([...texts.entries()]));
    }
    for (const axisView of this.axisViews) axisView.hidden = geometry.flat;
    this.focusTool.hidden = !scene.focus;
    for (const [name, control] of this.selectTools) {
      control.hidden = !hasSelection;
      control.setAttribute("aria-pressed", name === tool);
    }
    for (const { name, control, row, applies } of this.#controls) {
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

export function action(text, click) {
  return make("button", { type: "button", class: "viewer-action", click }, text);
}
