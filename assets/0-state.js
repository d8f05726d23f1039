// The view's state: texts by key, kept in the URL so that the address restores the view.
// Dash loads these scripts in the order of their names, and the others build on this one.
(() => {
  const { memory, url } = window.walkscope;
  const NOT_IN_URL = ["page", "theme"];
  const LONGEST_QUERY = 1800; // servers refuse long addresses, but never see the hash
  const THEME_KEY = "mantine-color-scheme-value";
  const listeners = new Set();
  let values = {};
  let recalled = {}; // the settings that came from memory, and not from the address

  const savedTheme = () => localStorage.getItem(THEME_KEY);
  const systemTheme = () => (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  const isEmpty = (object) => !Object.keys(object).length;
  const cleared = (object) => Object.fromEntries(Object.keys(object).map((key) => [key, null]));

  // An address with settings is a whole view, as is a study's. One without opens as the page was left, unless Back led to it.
  function fromAddress(isRevisit) {
    const found = Object.fromEntries(new URLSearchParams(`${location.search}&${location.hash.slice(1)}`));
    // A selection holds on to its dataset, even where the next page would open on another.
    const dataset = found.dataset ?? values.dataset ?? (values.selection && memory.datasetOf(values));
    const place = {
      ...(dataset && { dataset }),
      page: location.pathname.slice(url("").length).replace(/\/$/, "") || "home",
      theme: ["light", "dark"].includes(savedTheme()) ? savedTheme() : systemTheme(),
    };
    const stays = dataset && values.page && memory.datasetOf(place) === memory.datasetOf(values);
    if (isRevisit && stays) for (const key in memory.selectionIn(found)) delete found[key];
    const selection = stays ? memory.selectionIn(values) : dataset && memory.selection(place);
    recalled = !isRevisit && !found.study && isEmpty(memory.settingsIn(found)) ? memory.settings(place) : {};
    return { ...place, ...recalled, ...(!found.selection && selection), ...found, ...place };
  }

  function writeAddress() {
    const pairs = Object.entries(values).filter(([key]) => !NOT_IN_URL.includes(key) && !memory.isPassing(key));
    const query = new URLSearchParams(pairs).toString().replaceAll("%2C", ",");
    const tail = query && (query.length > LONGEST_QUERY ? "#" : "?") + query;
    history.replaceState({ visited: true }, "", location.pathname + tail);
  }

  function replace(given, source) {
    const next = memory.withSeen(given);
    const changed = Object.keys({ ...values, ...next }).filter((key) => values[key] !== next[key]);
    values = next;
    writeAddress();
    if (!changed.length) return;
    memory.note(values);
    for (const listener of [...listeners]) listener(changed, source);
  }

  // The same page and tab, as they were left with another dataset.
  function withDataset(dataset) {
    const place = { ...(dataset && { dataset }), page: values.page, theme: values.theme };
    if (memory.datasetOf(place) === memory.datasetOf(values) && dataset) return { ...values };
    recalled = memory.settings(place);
    return { ...place, ...recalled, ...(dataset && memory.selection(place)), tab: values.tab };
  }

  // To click a node is to select it. A name belongs to one selection, and nothing is shown alone without one.
  function implied({ node, selection }) {
    if (selection !== undefined) return { "selection-name": null, ...(!selection && { selection: null, alone: null }) };
    if (node === null) return values.node && values.selection === values.node ? { selection: null, alone: null } : {};
    return node === undefined || values.alone ? {} : { selection: node, "selection-name": null };
  }

  function set({ page, ...changes }, source) {
    if (page && page !== values.page) {
      history.pushState({}, "", url(page));
      window.dispatchEvent(new CustomEvent("_dashprivate_pushstate"));
    }
    const isNewDataset = "dataset" in changes && (changes.dataset ?? undefined) !== values.dataset;
    const next = { ...(isNewDataset ? withDataset(changes.dataset) : values), ...implied(changes), ...changes };
    const given = Object.entries(next).filter(([, value]) => value !== null && value !== undefined);
    replace(Object.fromEntries(given.map(([key, value]) => [key, String(value)])), source);
  }

  // The server has said which dataset is on screen, and which network it now holds.
  function recognise(id, graph) {
    const assumed = memory.datasetOf(values);
    if (memory.learn(values, id, graph)) set(cleared({ ...recalled, ...memory.selectionIn(values) }), "reset");
    else if (assumed !== id) {
      const settings = isEmpty(memory.settingsIn(values)) && memory.settings(values);
      replace({ ...settings, ...(values.dataset && !values.selection && memory.selection(values)), ...values }, "address");
    }
    memory.note(values);
  }

  function switchTheme() {
    const theme = values.theme === "dark" ? "light" : "dark";
    localStorage.setItem(THEME_KEY, theme);
    window.dash_clientside.set_props("theme", { forceColorScheme: theme });
    set({ theme });
  }

  values = memory.withSeen(fromAddress(false));
  if (!isEmpty(recalled)) writeAddress();
  window.addEventListener("_dashprivate_pushstate", () => replace(fromAddress(false), "address"));
  window.addEventListener("popstate", ({ state }) => replace(fromAddress(state?.visited), "address"));
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-sets]");
    if (button) set(JSON.parse(button.dataset.sets));
    if (target.closest("[data-switch-theme]")) switchTheme();
    if (target.closest("[data-reset-page]")) set({ ...cleared(memory.settingsIn(values)), tab: values.tab }, "reset");
  });

  window.walkscope.state = {
    get: (key) => values[key],
    all: () => values,
    set,
    recognise,
    // The listener is called with the keys that changed, and their source: "control", "address", "reset" or none.
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
  window.dash_clientside ??= {};
  window.dash_clientside.walkscope = {};
})();
