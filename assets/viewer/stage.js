// The place where the picture appears: the WebGL canvas, the canvas written over it, the tooltip and the notice.

import { annotate, drawOutline, drawRing } from "./annotations.js";
import { describe } from "./colouring.js";
import { make } from "./dom.js";

const KEYS = "Arrow keys turn it, with Shift they move it, plus and minus zoom, and 0 resets the view.";

const aboutNode = ({ geometry, view, colouring }, node) => ({
  title: geometry.names.get(node) || "…",
  text: describe(colouring, node),
  point: view.project(geometry.position(node)),
});

export class Stage {
  constructor() {
    this.canvas = make("canvas", { class: "viewer-network", "aria-hidden": true });
    this.surface = make("canvas", { class: "viewer-surface", tabindex: 0, role: "img", "aria-label": "The network" });
    this.tooltip = make("div", { class: "viewer-tooltip", role: "tooltip", hidden: "" });
    this.notice = make("div", { class: "viewer-notice", role: "status" });
    this.root = make("div", { class: "viewer-stage" }, this.canvas, this.surface, this.tooltip, this.notice);
    this.surface.addEventListener("pointerdown", () => this.isDismissible && this.say(""));
  }

  /** Show a sentence over the picture; an empty one takes it away. */
  say(text, { error = false, dismissible = false } = {}) {
    this.isDismissible = dismissible;
    this.notice.textContent = text;
    this.notice.toggleAttribute("data-error", error);
  }

  write(picture, hovered, outline, edgeTip) {
    const { view, geometry, theme } = picture;
    const pixel = window.devicePixelRatio;
    Object.assign(this.surface, { width: Math.round(view.width * pixel), height: Math.round(view.height * pixel) });
    const context = this.surface.getContext("2d");
    context.scale(pixel, pixel);
    if (hovered !== null) drawRing(context, picture, hovered, 1);
    const legend = annotate(context, picture);
    if (outline) drawOutline(context, outline, theme);
    this.surface.setAttribute(
      "aria-label",
      `A network of ${geometry.nodes.toLocaleString("en")} nodes. ${legend}. ${KEYS}`,
    );
    const tip = hovered === null ? edgeTip : aboutNode(picture, hovered);
    this.surface.toggleAttribute("data-over-node", Boolean(tip));
    this.tooltip.hidden = !tip;
    if (tip) this.#showTooltip(view, tip);
  }

  #showTooltip(view, { title, text, point: [x, y] }) {
    const { tooltip } = this;
    tooltip.replaceChildren(make("strong", {}, title), make("span", {}, text));
    const left = x + 16 + tooltip.offsetWidth < view.width ? x + 16 : Math.max(0, x - 16 - tooltip.offsetWidth);
    const top = y + 14 + tooltip.offsetHeight < view.height ? y + 14 : y - 14 - tooltip.offsetHeight;
    tooltip.style.translate = `${left}px ${top}px`;
  }
}
