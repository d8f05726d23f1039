// The Modules page: its nodes of interest become the selection, and an open community belongs to one partition.
(() => {
  const { state } = window.walkscope;
  const KEEPS_COMMUNITY = ["community", "tab", "word", "within", "terms-of", "saved-as"];
  let seen;

  state.subscribe((changed, source) => {
    if (changed.includes("page") || changed.includes("dataset")) seen = undefined;
    const isOtherQuestion = source === "control" && changed.some((key) => !KEEPS_COMMUNITY.includes(key));
    if (isOtherQuestion && state.get("page") === "modules" && state.get("community")) state.set({ community: null });
  });

  // Coming back to the page does not replace a selection that was made elsewhere; choosing other nodes does.
  new MutationObserver(() => {
    const shown = document.querySelector("[data-nodes-of-interest]")?.dataset.nodesOfInterest;
    if (!shown || shown === seen || state.get("page") !== "modules") return;
    const { dataset, changes } = JSON.parse(shown);
    if ((dataset ?? undefined) !== state.get("dataset")) return;
    const isArrival = seen === undefined;
    seen = shown;
    const isFromElsewhere = state.get("selection") && state.get("selection-name") !== changes?.["selection-name"];
    if (changes && !(isArrival && isFromElsewhere)) state.set(changes);
  }).observe(document.body, { childList: true, subtree: true, attributeFilter: ["data-nodes-of-interest"] });
})();
