// What the browser remembers: for each dataset, its selection, and each page's settings and results.
// Dash loads these scripts in the order of their names, and 0-state.js builds on this one.
(() => {
  const prefix = JSON.parse(document.getElementById("_dash-config").textContent).requests_pathname_prefix;
  // By page, what its settings belong to: "dataset" or "page"; and those that last through a change of dataset.
  // The other pages remember nothing.
  const PAGES = JSON.parse(document.querySelector("meta[name=remembers]").content);
  const TRAVELLING = ["node", "selection", "selection-name", "alone", "microns"];
  const EXPORTING_PAGE = "overview";
  const OF_THE_SHELL = ["page", "theme", "dataset", "study", "stop"];

  const only = (values, isWanted) => Object.fromEntries(Object.entries(values).filter(([key]) => isWanted(key)));
  const isPassing = (key) => key.startsWith("select-") || key === "seen"; // the first are the selection bar's controls
  const isSetting = (key) => !OF_THE_SHELL.includes(key) && !TRAVELLING.includes(key) && !isPassing(key);
  const settingsIn = (values) => only(values, isSetting);
  const selectionIn = (values) => only(values, (key) => TRAVELLING.includes(key));

  const entry = (...parts) => ["walkscope", prefix, ...parts].join(" ");
  const read = (name) => (name && JSON.parse(localStorage.getItem(name))) ?? {};

  function forget(...parts) {
    for (const name of Object.keys(localStorage)) if (name.startsWith(entry(...parts, ""))) localStorage.removeItem(name);
  }

  function write(name, values) {
    if (!name) return;
    if (!Object.keys(values).length) return localStorage.removeItem(name);
    try {
      localStorage.setItem(name, JSON.stringify(values));
    } catch {
      forget(); // the storage is full, and the next change starts it again
    }
  }

  // An address gives a dataset by its id, by its name, or not at all. Only the server knows which one is meant.
  const aliasEntry = ({ dataset, page }) => (dataset ? entry("named", dataset) : entry("default", page));
  const datasetOf = (values) => read(aliasEntry(values)).id ?? values.dataset;

  function settingsEntry(values) {
    const owner = { dataset: datasetOf(values), page: "all" }[PAGES[values.page]?.scope];
    return owner && entry(owner, "page", values.page);
  }
  const lastingEntry = ({ page }) => entry("all", "lasting", page);
  const lasts = ({ page }, key) => PAGES[page]?.lasting.includes(key);
  const selectionEntry = (values) => datasetOf(values) && entry(datasetOf(values), "selection");
  const resultsEntry = (values) => datasetOf(values) && entry(datasetOf(values), "results");

  const memory = {
    isPassing,
    settingsIn,
    selectionIn,
    datasetOf,
    settings: (values) => ({ ...read(settingsEntry(values)), ...read(lastingEntry(values)) }),
    selection: (values) => read(selectionEntry(values)),

    note(values) {
      write(settingsEntry(values), only(settingsIn(values), (key) => !lasts(values, key)));
      write(lastingEntry(values), only(values, (key) => lasts(values, key)));
      if (PAGES[values.page]?.scope === "dataset") write(selectionEntry(values), selectionIn(values));
    },

    // Each of `byPanel` has the keys of a panel's results, by kind. Kinds that are not on screen stay as they were.
    noteResults(values, byPanel) {
      if (PAGES[values.page]?.scope !== "dataset" || values.page === EXPORTING_PAGE) return;
      const [byPage, now] = [read(resultsEntry(values)), {}];
      for (const [kind, keys] of byPanel.flatMap(Object.entries)) now[kind] = [...new Set([...(now[kind] ?? []), ...keys])];
      write(resultsEntry(values), { ...byPage, [values.page]: { ...byPage[values.page], ...now } });
    },

    // An export holds the results that each page showed last.
    withSeen(values) {
      if (values.page !== EXPORTING_PAGE) return values;
      return { ...values, seen: [...new Set(Object.values(read(resultsEntry(values))).flatMap(Object.values).flat())].join() };
    },

    // True if the dataset has been read anew, so that the node numbers remembered for it meant other nodes.
    learn(values, id, graph) {
      const known = read(entry(id, "network")).graph;
      const isOutdated = Boolean(known) && known !== graph;
      if (isOutdated) forget(id);
      write(entry(id, "network"), { graph });
      if (values.dataset !== id) write(aliasEntry(values), { id });
      return isOutdated;
    },
  };
  window.walkscope = { url: (path) => prefix + path, memory };
})();
