// Plotly charts: selecting, exporting, and freeing the WebGL contexts of those that are gone.
(() => {
  const canvases = new Set();
  const followed = new WeakSet();

  function selectPoint({ select, also }, point) {
    const value = [point?.customdata].flat()[0];
    if (!select || value === undefined) return;
    window.walkscope.state.set({ [select]: value, ...Object.fromEntries(new URLSearchParams(also)) });
  }

  window.dash_clientside.walkscope.chartClicked = (click, identity) => {
    selectPoint(identity, click?.points?.[0]);
    return window.dash_clientside.no_update;
  };

  // Plotly reports a click in 3D only if it draws a frame while the button is down, so the hovered point is used.
  function followClicksIn3d({ target }) {
    const plot = target.closest?.(".chart .js-plotly-plot");
    if (!plot?.layout?.scene || followed.has(plot)) return;
    followed.add(plot);
    let hovered, press;
    plot.on("plotly_hover", ({ points }) => (hovered = points[0]));
    plot.on("plotly_unhover", () => (hovered = undefined));
    plot.addEventListener("pointerdown", ({ x, y }) => (press = { x, y, point: hovered }), true);
    plot.addEventListener("pointerup", ({ x, y }) => {
      const isClick = press && Math.hypot(x - press.x, y - press.y) < 4;
      if (isClick) selectPoint(JSON.parse(plot.closest(".chart").id), press.point);
    });
  }
  document.addEventListener("pointerover", followClicksIn3d, true);

  document.addEventListener("click", async ({ target }) => {
    const button = target.closest("[data-export]");
    const plot = button?.closest(".card").querySelector(".js-plotly-plot");
    if (!plot) return;
    const { offerExport } = await import(window.walkscope.url("assets/viewer/chart-export.js"));
    offerExport(button, plot).catch(window.walkscope.complain);
  });

  // Plotly keeps a context after its chart is removed, and a browser allows about 16.
  new MutationObserver(() => {
    for (const canvas of document.querySelectorAll(".chart canvas")) canvases.add(canvas);
    for (const canvas of canvases) {
      if (canvas.isConnected) continue;
      canvases.delete(canvas);
      const context = canvas.getContext("webgl") ?? canvas.getContext("webgl2");
      context?.getExtension("WEBGL_lose_context")?.loseContext();
    }
  }).observe(document.body, { childList: true, subtree: true });
})();
