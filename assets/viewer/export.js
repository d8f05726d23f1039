// Figures for papers. The server draws them, from the page's scene and from how this viewer sees it.

import { nodesToName } from "./annotations.js";
import { asPacket, request } from "./transport.js";

export function fileName(viewer, what) {
  return `${viewer.scene.name} ${what}`.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "");
}

/** `moments` are a walk's frames, each with its `colouring` and `caption`. By default, what is on screen. */
export async function saveFigure(viewer, paper, moments = null, what = null) {
  const picture = viewer.picture(moments?.[0]);
  const { view, options, painted, colouredEdges, geometry, rings } = picture;
  const frames = moments ?? (picture.colouring?.table ? [picture] : []);
  const log = Boolean((picture.isOfEdges ? colouredEdges.painted : painted).bar?.log);
  const [left, top] = [-view.origin[0] / view.scale, view.origin[1] / view.scale];
  const order = {
    ...paper,
    panel: viewer.scene.panel,
    state: window.walkscope.state.all(),
    axes: view.axes,
    window: [left, top - view.height / view.scale, left + view.width / view.scale, top],
    zoom: view.zoom,
    slab: picture.slab,
    named: nodesToName(picture),
    moved: Object.fromEntries(geometry.moved ?? []),
    rings: [...(rings?.nodes ?? [])],
    rings_title: rings?.title ?? "",
    clicked: picture.selected,
    log,
    edges: Boolean(options.edges),
    tubes: Boolean(options.tubes),
    scale_bar: Boolean(options.ruler),
    node_size: picture.size,
    depth: picture.depth,
    hide: options.hide,
    peaks: picture.peaks,
    frames: frames.map(({ colouring, caption }) => ({
      title: colouring.title,
      span: log ? colouring.logSpan : colouring.linearSpan,
      caption,
    })),
  };
  const arrays = frames.length ? [frames[0].colouring.table, ...frames.map(({ colouring }) => colouring.values)] : [];
  viewer.stage.say("Drawing the figure…");
  const response = await request(geometry.urls.figure, { method: "POST", body: asPacket(order, arrays) });
  const name = fileName(viewer, what ?? painted.title ?? colouredEdges?.painted?.title ?? "network");
  window.walkscope.save(await response.blob(), `${name}.${paper.format}`);
  viewer.stage.say(decodeURIComponent(response.headers.get("Walkscope-Caution") ?? ""), { dismissible: true });
}
