// What a click, a search, a box or a lasso does on the Walk page. walkscope/selection.py reads the texts that this writes.

export function chooseNodes(viewer, walk) {
  const { state } = window.walkscope;

  function take(term, adding) {
    const mode = state.get("click") ?? "start";
    const toggled = (selection) => {
      const terms = selection.split(",").filter(Boolean);
      return (terms.includes(term) ? terms.filter((other) => other !== term) : [...terms, term]).join(",") || null;
    };
    if (mode === "outlet") state.set({ outlets: toggled(state.get("outlets") ?? "") });
    else
      state.set({
        start: adding || mode === "add" ? toggled(state.get("start") ?? walk.start) : term,
        from: null,
        t: null,
      });
  }

  viewer.onPick = (node, event) => {
    if (state.get("click") === "follow") viewer.select(node);
    else if (node !== null) take(String(node), event.shiftKey);
  };
  viewer.onRegion = async (nodes, event) => {
    if (state.get("click") === "follow") viewer.selectAll(nodes, event);
    else take(await window.walkscope.selection.packed(nodes), event.shiftKey);
  };
}
