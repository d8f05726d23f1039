// Pictures for papers: the view as it stands, at any resolution, with its legend.

import { annotate, nodesToName } from "./annotations.js";
import { make } from "./dom.js";

/** Draw a picture on a new canvas, `pixel` times its size on screen. The viewer's own canvas needs drawing afterwards. */
export async function snapshot(viewer, picture, pixel, annotations = {}) {
  await picture.geometry.learnNames(nodesToName(picture));
  const { width, height } = picture.view;
  const canvas = make("canvas", { width: Math.round(width * pixel), height: Math.round(height * pixel) });
  const context = canvas.getContext("2d");
  const { gl } = viewer.layers;
  viewer.layers.draw(picture, Math.max(2, pixel), false);
  viewer.redraw();
  if (gl.drawingBufferWidth < gl.canvas.width || gl.drawingBufferHeight < gl.canvas.height) {
    throw new Error("This computer cannot draw a picture that large. Choose a smaller width.");
  }
  context.imageSmoothingQuality = "high";
  context.drawImage(gl.canvas, 0, 0, canvas.width, canvas.height);
  context.scale(pixel, pixel);
  annotate(context, picture, { mostGroups: Infinity, ...annotations });
  return canvas;
}

export function toBlob(canvas, ...format) {
  return new Promise((resolve) => canvas.toBlob(resolve, ...format));
}

export function fileName(viewer, what) {
  return `${viewer.scene.name} ${what}`.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "");
}

export async function savePicture(viewer, width) {
  const picture = viewer.picture();
  const canvas = await snapshot(viewer, picture, width / picture.view.width);
  window.walkscope.save(await toBlob(canvas), `${fileName(viewer, picture.painted.title ?? picture.colouredEdges?.painted.title ?? "network")}.png`);
}
