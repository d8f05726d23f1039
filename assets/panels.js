// Keeps panels up to date: one is asked for again when the state that it read changes, or a job that it awaits moves on.
(() => {
  const { state, url, ask, refusal, complain } = window.walkscope;
  const JOB_MILLISECONDS = 500;
  const PULSE_MILLISECONDS = 3000;
  const replies = new WeakMap();
  const placings = new WeakMap();
  let requests = 0;
  let lastPoll = performance.now();
  // What an outage cut off, to do once the server answers again.
  const retries = new Set();
  // A dataset that has been removed, or is no longer shared.
  let lostDataset = null;

  const belongsHere = (element) => ["shell", state.get("page")].includes(element.dataset.panel.split(".")[0]);
  const panels = () => [...document.querySelectorAll("[data-panel]")].filter(belongsHere);
  const differs = (seen) => Object.entries(seen).some(([key, value]) => (value ?? undefined) !== state.get(key));
  const isStale = (reply) => differs(reply.read) || differs(reply.shown);

  function request(element) {
    element.dataset.status = "busy";
    const data = { state: state.all(), number: ++requests };
    window.dash_clientside.set_props({ part: "request", panel: element.dataset.panel }, { data });
  }

  // Dash would not ask for a panel within a panel: it takes a callback that leads to itself for a cycle.
  new MutationObserver(() => {
    for (const element of panels()) {
      if (placings.get(element) === element.dataset.placing) continue;
      placings.set(element, element.dataset.placing);
      replies.delete(element);
      element.dataset.status = "busy";
      setTimeout(() => element.isConnected && request(element));
    }
  }).observe(document.body, { childList: true, subtree: true, attributeFilter: ["data-placing"] });

  // A panel's own panels come anew with it, so only the outermost are asked for.
  function refresh(isWanted) {
    const wanted = panels().filter((element) => replies.has(element) && isWanted(replies.get(element), element));
    for (const element of wanted) {
      if (!wanted.some((outer) => outer !== element && outer.contains(element))) request(element);
    }
  }

  async function showScene(element, scene) {
    const viewer = await import(url("assets/viewer/index.js"));
    await viewer.show(element.querySelector(".viewer-mount"), scene);
  }

  // Several panels often wait for one result, or fail for one cause. The first says so, and the others stay quiet.
  function quietenRepeats() {
    const seen = new Set();
    for (const message of document.querySelectorAll("main :is([data-cause], .notice-error)")) {
      const cause = message.dataset.cause ?? message.textContent;
      message.classList.toggle("is-repeat", seen.has(cause));
      if (!message.closest("details:not([open]), .placeholder.is-repeat")) seen.add(cause);
    }
  }

  // React may reuse a panel's element for something else, and then leaves its status on it.
  const isBusy = (element) => Boolean(element?.closest('[data-panel][data-status="busy"]'));

  async function drawn(name) {
    while (isBusy(document.querySelector(`[data-panel="${name}"]`))) {
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }

  async function arrived(element, reply) {
    replies.set(element, reply);
    if (isStale(reply)) return belongsHere(element) && request(element);
    element.classList.toggle("has-stand-in", reply.standIn);
    const onScreen = panels().map((each) => replies.get(each)).filter((each) => each && !isStale(each));
    window.walkscope.memory.noteResults(state.all(), onScreen.map(({ results }) => results));
    if (reply.scene) await showScene(element, reply.scene);
    if (reply.lostDataset) lostDataset = state.get("dataset");
    setTimeout(() => {
      quietenRepeats();
      if (replies.get(element) !== reply || isStale(reply)) return;
      element.dataset.status = reply.standIn && Object.keys(reply.jobs).length ? "waiting" : "ready";
    }, 30);
  }

  // Often while a job is awaited. Otherwise now and then, to notice that the server has gone or has signed the user out.
  async function poll() {
    const ids = [...new Set(panels().flatMap((element) => Object.keys(replies.get(element)?.jobs ?? {})))];
    const isDue = performance.now() - lastPoll > PULSE_MILLISECONDS;
    const isHurried = ids.length && !retries.size;
    if (!document.hidden && (isDue || isHurried)) {
      lastPoll = performance.now();
      try {
        followJobs(ids, await (await ask(`data/jobs?ids=${ids}`)).json());
        for (const retry of retries) retry();
        retries.clear();
      } catch (error) {
        if (error.isOutage) cutOff(error, askAgain);
      }
    }
    setTimeout(poll, JOB_MILLISECONDS);
  }

  function followJobs(ids, jobs) {
    document.body.classList.toggle("is-compiling", "compiling" in jobs);
    for (const bar of document.querySelectorAll("progress[data-job]")) {
      bar.value = jobs[bar.dataset.job]?.progress ?? bar.value;
    }
    const hasMoved = ([id, revision]) => ids.includes(id) && jobs[id]?.revision !== revision;
    refresh((reply, element) => element.dataset.status !== "busy" && Object.entries(reply.jobs).some(hasMoved));
  }

  function cutOff(error, retry) {
    complain(error);
    if (error.isOutage) retries.add(retry);
  }

  // The address holds the state, so a reload loses nothing. It mends what is no panel: the frame, a table's rows, a viewer.
  const reload = () => location.reload();

  function askAgain() {
    if (!document.querySelector(".shell") || document.querySelector(".viewer-notice[data-error]:not(:empty)")) reload();
    else panels().filter((element) => element.dataset.status === "busy").forEach(request);
  }

  // Dash only logs a callback that failed, which would leave its panel blank. `error` is the response, if there was one.
  async function callbackEnded(callback, { error }) {
    if (!error || callback.clientside_function) return;
    const body = error.status === 401 ? { error: "You are signed out." } : await error.json?.().catch(() => null);
    cutOff(refusal(error.status ?? 0, body), callback.output.includes('"panel"') ? askAgain : reload);
  }

  state.subscribe((changed, source) => {
    if (changed.includes("page") && lostDataset && state.get("dataset") === lostDataset) state.set({ dataset: null });
    if (source === "control") {
      // A control that was just used already shows its value.
      for (const reply of panels().map((element) => replies.get(element))) {
        const key = changed.length === 1 ? changed[0] : "dataset";
        if (reply && key in reply.shown) reply.shown[key] = state.get(key);
      }
    }
    refresh((reply, element) => isStale(reply) || (changed.includes("page") && element.matches(".top *")));
  });

  poll();
  Object.assign(window.walkscope, { refresh, isBusy, drawn, callbackEnded });
  window.dash_clientside.walkscope.panelArrived = (reply, identity) => {
    const element = document.querySelector(`[data-panel="${identity.panel}"]`);
    if (element && reply) arrived(element, structuredClone(reply));
    return window.dash_clientside.no_update;
  };
})();
