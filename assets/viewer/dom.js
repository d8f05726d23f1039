// Small builders for the viewer's controls. Text always goes in as text, never as markup.

export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

const ICONS = {
  reset:
    "M4 9V5a1 1 0 0 1 1-1h4M15 4h4a1 1 0 0 1 1 1v4M20 15v4a1 1 0 0 1-1 1h-4M9 20H5a1 1 0 0 1-1-1v-4M12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5",
  focus: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13M15.3 15.3 20 20M8 10.5h5M10.5 8v5",
  display: "M4 7h9M17 7h3M4 17h3M11 17h9M15 5a2 2 0 1 0 0 4 2 2 0 0 0 0-4M9 15a2 2 0 1 0 0 4 2 2 0 0 0 0-4",
  style: "M12 3.5a8.5 8.5 0 1 0 0 17c1.6 0 2.2-1.2 1.6-2.4-.7-1.4.2-2.8 1.8-2.8h1.8c2 0 3.3-1.4 3.3-3.5 0-4.6-3.8-8.3-8.5-8.3M7.5 12h.1M9.5 8h.1M14 7.5h.1M17 11h.1",
  download: "M12 4v11M7.5 10.5 12 15l4.5-4.5M5 19.5h14",
  box: "M4 7V4h3M10.5 4h3M17 4h3v3M20 10.5v3M20 17v3h-3M13.5 20h-3M7 20H4v-3M4 13.5v-3",
  lasso: "M6.5 14.6C4.3 13.6 3 12 3 10.2 3 7 7 4.5 12 4.5S21 7 21 10.2 17 16 12 16c-.8 0-1.5 0-2.2-.2M8 13.5a1.8 1.8 0 1 0 0 3.6 1.8 1.8 0 0 0 0-3.6M8 17.2c0 1.6-1 2.6-2.5 3",
  play: "M8 5.5v13l10.5-6.5z",
  pause: "M7.5 6h2v12h-2zM14.5 6h2v12h-2z",
};

export function icon(name) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(svg.namespaceURI, "path")).setAttribute("d", ICONS[name]);
  return svg;
}

export function button(label, face, click) {
  return make("button", { type: "button", class: "viewer-button", "aria-label": label, title: label, click }, face);
}

export function action(text, click) {
  return make("button", { type: "button", class: "viewer-action", click }, text);
}

export function field(label, control) {
  control.setAttribute("aria-label", label); // a select's options would otherwise be read as part of it
  return make("label", { class: "viewer-field" }, make("span", {}, label), control);
}

export function choices(entries) {
  return entries.map(([value, text]) => make("option", { value }, text));
}

/** A button and the panel that it opens. Escape, or a click or focus elsewhere, closes the panel. */
export function popover(label, face, contents, onOpen = null) {
  const panel = make(
    "div",
    { class: "viewer-panel", role: "group", "aria-label": `${label} options`, tabindex: -1 },
    ...contents,
  );
  const setOpen = (open) => {
    panel.hidden = !open;
    opener.setAttribute("aria-expanded", open);
    if (open) onOpen?.();
  };
  const opener = button(label, face, () => {
    opener.focus(); // Safari does not focus a clicked button
    setOpen(panel.hidden);
  });
  opener.addEventListener("mousedown", (event) => event.preventDefault());
  const keydown = (event) => {
    if (event.key !== "Escape") return;
    setOpen(false);
    opener.focus();
  };
  const focusout = (event) => {
    if (!root.contains(event.relatedTarget)) setOpen(false);
  };
  const root = make("div", { class: "viewer-popover", keydown, focusout }, opener, panel);
  setOpen(false);
  return { root, panel };
}
