// Buttons and dropped files that run a page's commands on the server.
(() => {
  const { state, url, make, tell, refusal, complain, ask } = window.walkscope;

  function confirmed(question, answer) {
    const buttons = [make("button", { value: "" }, "Cancel"), make("button", { value: "yes" }, answer)];
    const dialog = make("dialog", { className: "confirm" }, make("form", { method: "dialog" }, make("p", {}, question), ...buttons));
    document.body.append(dialog);
    dialog.showModal();
    return new Promise((resolve) => {
      dialog.onclose = () => {
        dialog.remove();
        resolve(dialog.returnValue === "yes");
      };
    });
  }

  function save(blob, name) {
    const href = URL.createObjectURL(blob);
    make("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  // Browsers give no clipboard to a page that is served over plain HTTP.
  async function copy(field) {
    field.select();
    if (!navigator.clipboard) return tell("The link is selected. Copy it with your keyboard.");
    await navigator.clipboard.writeText(field.value);
    tell("The link is on your clipboard.");
  }

  async function run(command, commandArguments) {
    const body = JSON.stringify({ state: state.all(), arguments: commandArguments });
    const headers = { "Content-Type": "application/json" };
    const response = await ask(`data/command/${command}`, { method: "POST", headers, body });
    const fileName = response.headers.get("Content-Disposition")?.split("''")[1];
    if (fileName) return save(await response.blob(), decodeURIComponent(fileName));
    const reply = await response.json();
    if (reply.message) tell(reply.message);
    state.set(reply.state);
    if (reply.goto) {
      history.pushState({}, "", reply.goto);
      window.dispatchEvent(new CustomEvent("_dashprivate_pushstate"));
    }
    const onlyJobsChanged = command.startsWith("shell.");
    window.walkscope.refresh(
      ({ incomplete }, panel) => incomplete || (!onlyJobsChanged && (reply.reload || !panel.matches(".panel-body"))),
    );
  }

  // Only XMLHttpRequest reports an upload's progress.
  function send(file, onProgress) {
    return new Promise((resolve, reject) => {
      const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
      request.open("PUT", url(`data/upload?name=${encodeURIComponent(file.name)}`));
      request.upload.onprogress = (event) => onProgress(event.loaded / (event.total || 1));
      request.onloadend = () =>
        request.status === 200 ? resolve(request.response.id) : reject(refusal(request.status, request.response));
      request.send(file);
    });
  }

  async function upload(zone, files) {
    if (files.length > 1 && zone.dataset.multiple !== "true") throw new Error("Drop one file at a time here.");
    const uploads = [];
    try {
      for (const file of files) {
        await ask(`data/upload?name=${encodeURIComponent(file.name)}&size=${file.size}`);
        const showProgress = (fraction) => (zone.querySelector("progress").value = (uploads.length + fraction) / files.length);
        uploads.push(await send(file, showProgress));
      }
    } catch (error) {
      if (uploads.length) await run("shell.discard_uploads", { uploads });
      throw error;
    }
    if (uploads.length) await run(zone.dataset.commandDrop, { ...JSON.parse(zone.dataset.arguments), uploads });
  }

  // A button that starts a job holds the settings that it was drawn with. If they have just changed, its successor runs.
  async function press(button) {
    const { command } = button.dataset;
    const panel = button.closest("[data-panel]");
    if (command === "shell.start_job" && window.walkscope.isBusy(panel)) {
      const label = button.textContent;
      await window.walkscope.drawn(panel.dataset.panel);
      const successors = document.querySelectorAll(`[data-panel="${panel.dataset.panel}"] [data-command="${command}"]`);
      const alike = [...successors].filter((each) => each.textContent === label);
      if (alike.length === 1) button = alike[0];
      else if (!alike.includes(button)) return;
    }
    await run(command, { ...JSON.parse(button.dataset.arguments), ...fieldsBeside(button) });
  }

  async function whileBusy(element, work) {
    if (element.hasAttribute("data-working")) return;
    document.querySelector(".toast")?.remove();
    element.setAttribute("data-working", "");
    await work().catch(complain);
    element.removeAttribute("data-working");
  }

  // A field inside an element with data-field="name" goes with the command as that argument, and never into the URL.
  function fieldsBeside(button) {
    const fields = button.closest("[data-form]")?.querySelectorAll("[data-field]") ?? [];
    return Object.fromEntries([...fields].map((field) => [field.dataset.field, field.querySelector("input, textarea").value]));
  }

  document.addEventListener("click", async ({ target }) => {
    const button = target.closest("[data-command]");
    if (button && (!button.dataset.confirm || (await confirmed(button.dataset.confirm, button.textContent)))) {
      whileBusy(button, () => press(button));
    }
    const address = target.closest("[data-copy-link]")?.closest(".card").querySelector("input");
    if (address) copy(address);
    const zone = target.closest("[data-command-drop]");
    if (zone) {
      const chooser = make("input", { type: "file", multiple: zone.dataset.multiple === "true" });
      chooser.onchange = () => whileBusy(zone, () => upload(zone, [...chooser.files]));
      chooser.click();
    }
  });
  document.addEventListener("keydown", ({ key, target }) => {
    if (key === "Enter" && target.matches("[data-field] input")) {
      target.closest("[data-form]").querySelector("[data-command]").click();
    }
  });

  // Without preventDefault, a file that misses the zone would replace the page.
  for (const kind of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(kind, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      const zone = event.target.closest?.("[data-command-drop]");
      zone?.classList.toggle("is-over", kind === "dragover");
      const files = [...event.dataTransfer.files];
      if (zone && kind === "drop") whileBusy(zone, () => upload(zone, files));
    });
  }

  Object.assign(window.walkscope, { save, run });
})();
