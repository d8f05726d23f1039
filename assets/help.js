// Opens a link to the manual in a drawer beside the page, which stays in use.
(() => {
  const { make } = window.walkscope;
  let opener = null;

  function closeHelp() {
    document.querySelector(".help-drawer")?.remove();
    opener?.focus();
  }

  function openHelp(link) {
    closeHelp();
    opener = link;
    const drawer = make("aside", { className: "help-drawer", ariaLabel: "Help" });
    const frame = make("iframe", { src: link.href, title: "The manual" });
    drawer.append(frame, make("button", { className: "icon-button", ariaLabel: "Close the help", textContent: "✕", onclick: closeHelp }));
    drawer.addEventListener("keydown", ({ key }) => key === "Escape" && closeHelp());
    document.body.append(drawer);
    frame.focus();
  }

  document.addEventListener("click", (event) => {
    const link = event.target.closest("a.opens-help");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    openHelp(link);
  });
  window.walkscope.closeHelp = closeHelp;
})();
