// What a click, a search, a box or a lasso does on the Walk page. walkscope/selection.py reads the texts that this writes.

import { edgeAt } from "../edges.js";

export function chooseNodes(viewer, walk) {
  const { state, selection } = window.walkscope;
  const mode = () => walk.clicks.find((each) => each === state.get("click")) ?? walk.clicks[0];

  /** A list that the user has not touched begins as the page's own choice. */
  function toggled(key, term) {
    const terms = (state.get(key) ?? walk.chosen[key] ?? "").split(",").filter(Boolean);
    return (terms.includes(term) ? terms.filter((other) => other !== term) : [...terms, term]).join(",") || null;
  }

  function take(term, adding) {
    const key = { inlet: "inlets", outlet: "outlets", block: "blocked" }[mode()];
    if (key) return state.set({ [key]: toggled(key, term) });
    const start = adding || mode() === "add" ? toggled("start", term) : term;
    state.set({ start, weights: null, from: null, t: null });
  }

  function blockAt({ clientX, clientY, pointerType }) {
    const { left, top } = viewer.stage.surface.getBoundingClientRect();
    const edge = edgeAt(viewer.picture(), clientX - left, clientY - top, pointerType === "touch" ? 18 : 8);
    if (edge !== null) take(String(edge));
  }

  viewer.pointer.onPick = (node, event) => {
    if (mode() === "block" && event.target === viewer.stage.surface) blockAt(event);
    else if (["follow", "block"].includes(mode())) viewer.selection.click(node);
    else if (node !== null) take(String(node), event.shiftKey);
  };
  viewer.pointer.onRegion = async (nodes, event) => {
    if (["follow", "block"].includes(mode())) viewer.selection.select(nodes, event);
    else take(await selection.packed(nodes), event.shiftKey);
  };
}
