// Starts Home's walk when its place appears.
(() => {
  const started = new WeakSet();
  new MutationObserver(async () => {
    const element = document.querySelector("[data-live-walk]");
    if (!element || started.has(element)) return;
    started.add(element);
    const { playLiveWalk } = await import(window.walkscope.url("assets/viewer/walk/live.js"));
    if (element.isConnected) playLiveWalk(element);
  }).observe(document.body, { childList: true, subtree: true });
})();
