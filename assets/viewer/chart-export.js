// A chart at the widths and in the type of every other figure, on white.

import { marksOf } from "./chart-marks.js";
import { action, make } from "./dom.js";
import { PaperForm } from "./paper.js";
import { request } from "./transport.js";

/** Open the form under a chart's Save button, or close it. */
export async function offerExport(opener, plot) {
  const open = opener.parentElement.querySelector(".viewer-panel");
  if (open) return open.remove();
  const form = new PaperForm(["svg", "pdf", "png", "tiff"]);
  const save = action("Save chart", () => saveChart(plot, opener.dataset.export, form).catch(window.walkscope.complain));
  const closing = new AbortController();
  const close = () => {
    closing.abort();
    panel.remove();
  };
  const keydown = ({ key }) => key === "Escape" && (close(), opener.focus());
  const attributes = { class: "viewer-panel chart-export", role: "group", "aria-label": "Chart options", keydown };
  const panel = make("div", attributes, form.root, save);
  await form.refresh();
  opener.after(panel);
  form.format.focus();
  const closeOutside = ({ target }) => panel.contains(target) || target === opener || close();
  document.addEventListener("pointerdown", closeOutside, { signal: closing.signal });
}

async function saveChart(plot, name, form) {
  const { format, width, dpi } = await form.chosen();
  const { pixelsPerMillimetre, template } = form.sizes;
  const size = { width: Math.round(width * pixelsPerMillimetre), height: plot.clientHeight };
  const figure = { data: plot.data, layout: { ...plot.layout, template } };
  const options = { ...size, imageDataOnly: true };
  if (format === "svg") {
    const text = await window.Plotly.toImage(figure, { ...options, format });
    const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    svg.setAttribute("width", `${width}mm`);
    svg.setAttribute("height", `${((width * size.height) / size.width).toFixed(2)}mm`);
    return window.walkscope.save(new Blob([new XMLSerializer().serializeToString(svg)]), `${name}.svg`);
  }
  let body;
  if (format === "pdf") {
    body = JSON.stringify({ ...size, marks: marksOf(await window.Plotly.toImage(figure, { ...options, format: "svg" })) });
  } else {
    const scale = Math.floor((width / 25.4) * dpi + 1e-6) / size.width + 1e-9;
    const png = await window.Plotly.toImage(figure, { ...options, format: "png", scale });
    body = Uint8Array.from(atob(png), (character) => character.charCodeAt(0));
  }
  const address = window.walkscope.url(`data/paper/${format}?${new URLSearchParams({ width, dpi })}`);
  window.walkscope.save(await (await request(address, { method: "POST", body })).blob(), `${name}.${format}`);
}
