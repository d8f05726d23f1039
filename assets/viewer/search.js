// Finding a node by name. The server searches, so that the names of a large network never have to travel.

import { make } from "./dom.js";
import { requestJson } from "./transport.js";

let boxes = 0;

export function searchBox(viewer) {
  const id = `viewer-matches-${boxes++}`;
  const list = make("ul", {
    id,
    class: "viewer-panel viewer-matches",
    role: "listbox",
    "aria-label": "Matching nodes",
  });
  let [matches, active, latest, timer] = [[], 0, null, 0];

  function showMatches(found, note = "No node has such a name") {
    [matches, active] = [found ?? [], 0];
    const rows = matches.map(([node, name], i) =>
      make("li", { id: `${id}-${i}`, role: "option", click: () => choose(node) }, name),
    );
    list.replaceChildren(...(rows.length ? rows : [make("li", { role: "option", "aria-disabled": true }, note)]));
    list.hidden = !found;
    input.setAttribute("aria-expanded", Boolean(found));
    highlight(0);
  }

  function highlight(step) {
    if (!matches.length) return input.removeAttribute("aria-activedescendant");
    active = (active + step + matches.length) % matches.length;
    [...list.children].forEach((row, i) => row.setAttribute("aria-selected", i === active));
    input.setAttribute("aria-activedescendant", `${id}-${active}`);
  }

  async function search() {
    clearTimeout(timer);
    const text = input.value.trim();
    if (!text || !viewer.geometry) return showMatches(null);
    if (text === latest) return;
    try {
      const found = await requestJson(`${viewer.geometry.urls.search}?${new URLSearchParams({ text })}`);
      if (text !== input.value.trim()) return;
      latest = text;
      showMatches(found);
    } catch (error) {
      showMatches([], error.message);
    }
  }

  function close() {
    clearTimeout(timer);
    latest = null;
    showMatches(null);
  }

  function choose(node) {
    input.value = "";
    close();
    viewer.reveal(node);
    viewer.pointer.pick(node, {});
  }

  const input = make("input", {
    type: "search",
    role: "combobox",
    placeholder: "Find a node",
    autocomplete: "off",
    spellcheck: false,
    maxlength: 200,
    "aria-label": "Find a node by name",
    "aria-controls": id,
    blur: close,
    input() {
      clearTimeout(timer);
      latest = null;
      timer = setTimeout(search, 150);
    },
    async keydown(event) {
      if (event.key === "ArrowDown" || event.key === "ArrowUp") {
        event.preventDefault();
        highlight(event.key === "ArrowDown" ? 1 : -1);
      } else if (event.key === "Escape") close();
      else if (event.key === "Enter") {
        await search();
        if (matches.length) choose(matches[active][0]);
      }
    },
  });
  list.addEventListener("mousedown", (event) => event.preventDefault()); // the input keeps the focus, so the list stays
  close();
  return make("div", { class: "viewer-search" }, input, list);
}
