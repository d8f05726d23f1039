// The selection as a set of node numbers, for the viewer and the tables. walkscope/selection.py describes its text.
(() => {
  const { state, memory, complain } = window.walkscope;
  const MOST_LISTED = 12;
  const listeners = new Set();
  let nodes = new Set();
  let [current, before] = [memory.selectionIn(state.all()), null];
  let work = Promise.resolve();

  // Packing is asynchronous, and each change builds on the last.
  const inTurn = (task) => (work = work.then(task).catch(complain));
  const through = async (bytes, stream) =>
    new Uint8Array(await new Response(new Blob([bytes]).stream().pipeThrough(stream)).arrayBuffer());

  // Any number of rising nodes, as one term.
  async function packed(rising) {
    const bits = new Uint8Array((rising.at(-1) >> 3) + 1);
    for (const node of rising) bits[node >> 3] |= 1 << (node & 7);
    const signs = Array.from(await through(bits, new CompressionStream("deflate")), (byte) => String.fromCharCode(byte));
    return `set:${btoa(signs.join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
  }

  async function nodesOf(text) {
    if (!text.startsWith("set:")) return new Set(text.split(",").filter((term) => /^\d+$/.test(term)).map(Number));
    const bytes = Uint8Array.from(atob(text.slice(4).replaceAll("-", "+").replaceAll("_", "/")), (sign) => sign.charCodeAt(0));
    const [bits, found] = [await through(bytes, new DecompressionStream("deflate")), new Set()];
    for (let node = 0; node < 8 * bits.length; node++) if ((bits[node >> 3] >> (node & 7)) & 1) found.add(node);
    return found;
  }

  const announce = (event) => [...listeners].forEach((listener) => listener(event));
  const decode = () =>
    inTurn(async () => {
      nodes = await nodesOf(state.get("selection") ?? "").catch(() => new Set()); // the bar says what is wrong with it
      announce({});
    });

  // `how` is "replace", "add", or "toggle", which takes the nodes out if all of them are in.
  const change = (chosen, how = "replace") =>
    inTurn(async () => {
      const next = how === "replace" ? new Set() : await nodesOf(state.get("selection") ?? "");
      const isRemoval = how === "toggle" && chosen.every((node) => next.has(node));
      for (const node of chosen) next[isRemoval ? "delete" : "add"](node);
      const rising = Uint32Array.from(next).sort();
      state.set({ selection: rising.length <= MOST_LISTED ? rising.join() : await packed(rising), node: null });
    });

  state.subscribe((changed, source) => {
    const isOtherDataset = changed.includes("dataset") && (source !== "address" || changed.includes("selection"));
    if (changed.includes("selection")) decode();
    if (isOtherDataset || source === "reset") before = null;
    else if (changed.includes("selection")) before = current.selection ? current : null;
    current = memory.selectionIn(state.all());
    document.documentElement.toggleAttribute("data-can-undo", Boolean(before));
    noteSettings();
  });

  function noteSettings() {
    const hasSettings = Object.keys(memory.settingsIn(state.all())).some((key) => key !== "tab");
    document.documentElement.toggleAttribute("data-can-reset", hasSettings);
  }

  const closeMenu = () => state.get("select-menu") && state.set({ "select-menu": null });
  document.addEventListener("click", ({ target }) => {
    if (target.closest("[data-undo-selection]")) state.set({ node: null, ...before });
  });
  document.addEventListener("pointerdown", ({ target }) => target.closest(".selection-bar, [data-portal], dialog, .toast") || closeMenu());
  document.addEventListener("keydown", ({ key, target }) => key === "Escape" && !target.matches("[data-expanded]") && closeMenu());

  // The bar says which dataset it was drawn for: see pages/kit/selection_bar.py.
  let recognised;
  new MutationObserver(() => {
    const shown = document.querySelector("[data-shows]")?.dataset.shows;
    if (shown === recognised) return;
    recognised = shown;
    const { page, asked, id, graph } = JSON.parse(shown ?? "{}");
    if (page === state.get("page") && (asked ?? undefined) === state.get("dataset")) state.recognise(id, graph);
  }).observe(document.body, { childList: true, subtree: true, attributeFilter: ["data-shows"] });

  decode();
  noteSettings();
  window.walkscope.selection = {
    nodes: () => nodes,
    packed,
    change,
    // Asks the viewers to move to the selection.
    reveal: () => inTurn(() => announce({ reveal: true })),
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
})();
