// The form in which a figure's format, width and resolution are chosen. Pictures, strips and charts share its choices.

import { choices, field, make } from "./dom.js";
import { requestJson } from "./transport.js";

const REMEMBERED = "walkscope-paper";
const NAMES = { svg: "SVG", pdf: "PDF", png: "PNG", tiff: "TIFF", cx2: "Cytoscape (CX2)" };

let sizes = null;

export class PaperForm {
  constructor(formats) {
    const entries = choices(formats.map((format) => [format, NAMES[format]]));
    this.format = make("select", { change: () => this.#changed() }, ...entries);
    const usePreset = () => {
      if (this.preset.value) this.width.value = this.preset.value;
      else this.width.select();
      this.#remember();
    };
    this.preset = make("select", { change: usePreset });
    [this.width, this.dpi] = [0, 1].map(() =>
      make("input", { type: "number", step: "any", required: "", input: () => this.#changed() }),
    );
    this.rows = [field("Fits", this.preset), field("Width (mm)", this.width), field("Dots per inch", this.dpi)];
    this.root = make("div", { class: "viewer-more" }, field("File type", this.format), ...this.rows);
    this.root.inert = true;
  }

  /** Call it whenever the form comes into view. */
  async refresh() {
    this.sizes = sizes ??= await requestJson(window.walkscope.url("data/paper"));
    const { format, width = sizes.width, dpi = sizes.dpi } = JSON.parse(localStorage.getItem(REMEMBERED) ?? "{}");
    const presets = sizes.presets.map(([name, millimetres]) => [millimetres, name]);
    this.preset.replaceChildren(...choices([...presets, ["", "Another width"]]));
    Object.assign(this.width, { value: width, min: sizes.widthLimits[0], max: sizes.widthLimits[1] });
    Object.assign(this.dpi, { value: dpi, min: sizes.dpiLimits[0], max: sizes.dpiLimits[1] });
    if ([...this.format.options].some(({ value }) => value === format)) this.format.value = format;
    this.#show();
    this.root.inert = false;
  }

  /** The choices, or an Error that says which cannot be used. */
  async chosen() {
    if (this.root.inert) await this.refresh();
    const [width, dpi] = [this.width.valueAsNumber, this.dpi.valueAsNumber];
    if (!this.width.validity.valid) throw new Error(`A figure's width is ${sizes.widthLimits.join(" to ")} mm.`);
    if (!this.dpi.validity.valid) throw new Error(`A figure has ${sizes.dpiLimits.join(" to ")} dots per inch.`);
    if ((width / 25.4) * dpi > sizes.mostPixels)
      throw new Error(`A figure is at most ${sizes.mostPixels.toLocaleString("en")} pixels wide.`);
    return { format: this.format.value, width, dpi };
  }

  #changed() {
    this.#show();
    this.#remember();
  }

  #show() {
    this.preset.value = sizes.presets.some(([, width]) => width === this.width.valueAsNumber) ? this.width.value : "";
    for (const row of this.rows) row.hidden = this.format.value === "cx2";
  }

  #remember() {
    if (!this.width.validity.valid || !this.dpi.validity.valid) return;
    const [format, width, dpi] = [this.format, this.width, this.dpi].map(({ value }) => value);
    localStorage.setItem(REMEMBERED, JSON.stringify({ format, width, dpi }));
  }
}
