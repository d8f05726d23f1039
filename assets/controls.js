// Passes the values of controls on to the state.
(() => {
  const { state } = window.walkscope;
  const { dash_clientside: dash } = window;
  // By key, what the user has typed since anything else set that key.
  const typed = new Map();

  document.addEventListener("input", ({ target }) => {
    const key = target.closest?.("[data-typed]")?.dataset.typed;
    if (key) typed.set(key, target.value);
  });
  state.subscribe((changed, source) => {
    if (changed.includes("page") || changed.includes("dataset")) typed.clear();
    if (source !== "control") for (const key of changed) typed.delete(key);
  });

  // A field reports after a pause in typing. Whatever the user does next must not overtake it.
  function passOnTyping() {
    for (const [key, text] of typed) if (text !== state.get(key)) state.set({ [key]: text }, "control");
  }

  // The arrows in a number's field, and on the keyboard.
  function step(field, way) {
    const input = field.querySelector("input");
    const { least, most, step: size } = JSON.parse(field.dataset.range);
    const text = input.value.trim().replace(/,(?!\d{3}$)/, ".");
    const next = text ? Number(text) + way * size : (Number(input.placeholder) || least || 0) + (least ? 0 : way * size);
    if (!Number.isFinite(next)) return;
    const bounded = Math.min(Math.max(next, least ?? -Infinity), most ?? Infinity);
    // React ignores an event whose value was assigned in the usual way.
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(input, Number(bounded.toPrecision(12)));
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function clicked({ target }) {
    if (target.dataset?.steps) step(target.closest("[data-range]"), Number(target.dataset.steps));
    else passOnTyping();
  }

  function pressed(event) {
    const [field, way] = [event.target.closest?.("[data-range]"), { ArrowUp: 1, ArrowDown: -1 }[event.key]];
    if (event.key === "Enter") passOnTyping();
    if (!field || !way) return;
    event.preventDefault();
    step(field, way);
  }

  document.addEventListener("click", clicked, true);
  document.addEventListener("keydown", pressed, true);
  document.addEventListener("drop", passOnTyping, true);

  // After its delay a typed field also reports a value that it was only drawn with, even one that has been replaced.
  function fieldReported(value, identity, known) {
    if (value === known.holds) return dash.no_update;
    if (!typed.has(identity.control)) {
      dash.set_props(identity, { value: known.holds });
      return dash.no_update;
    }
    state.set({ [identity.control]: typed.get(identity.control) }, "control");
    return { ...known, holds: value };
  }

  dash.walkscope.controlChanged = (value, identity, known) => {
    if (known) return fieldReported(value, identity, known);
    state.set({ [identity.control ?? identity.toggle]: value }, "control");
    return dash.no_update;
  };
})();
