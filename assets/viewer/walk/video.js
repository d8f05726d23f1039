// The animation as a video, with its colour bar and clock, encoded by the browser.

import { annotate, nodesToName } from "../annotations.js";
import { make } from "../dom.js";
import { fileName } from "../export.js";

const [WIDTH, HEIGHT, PIXEL] = [960, 540, 2];
const FORMATS = ["video/mp4;codecs=avc1.640028", "video/mp4", "video/webm"];
const LAST_FRAME_MS = 800;

export async function saveVideo(player) {
  const { viewer, film } = player;
  const mimeType = FORMATS.find((format) => window.MediaRecorder?.isTypeSupported(format));
  if (!mimeType) throw new Error("This browser cannot record video. A recent Chrome, Edge, Firefox or Safari can.");
  if (film.loading) throw new Error("The animation is still arriving. Save the video once it is whole.");

  // A view that the user has framed keeps the shape of the screen, with margins in the video.
  const size = viewer.camera.atHome ? { width: WIDTH, height: HEIGHT } : {};
  // A recorder runs in real time, so every frame is drawn first, however long that takes.
  const stills = [];
  for (const frame of film.frames) {
    film.signal.throwIfAborted();
    viewer.stage.say(`Drawing frame ${stills.length + 1} of ${film.frames.length}…`);
    const picture = viewer.picture({ ...size, ...player.look(frame) });
    const pixel = PIXEL * Math.min(WIDTH / picture.view.width, HEIGHT / picture.view.height);
    stills.push(await still(viewer, picture, pixel));
  }

  viewer.stage.say("Recording the video. Keep this tab in view…");
  const canvas = make("canvas", { width: WIDTH * PIXEL, height: HEIGHT * PIXEL });
  const context = canvas.getContext("2d");
  context.fillStyle = viewer.picture().theme.paper;
  const recorder = new MediaRecorder(canvas.captureStream(), { mimeType, videoBitsPerSecond: 16e6 });
  const recorded = new Promise((resolve, reject) => {
    recorder.ondataavailable = ({ data }) => resolve(data);
    recorder.onerror = () => reject(new Error("The browser could not encode the video."));
  });
  const started = new Promise((resolve) => (recorder.onstart = resolve));
  const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  recorder.start();
  // The last frame comes twice, since a frame lasts only until the next.
  for (const [i, image] of [...stills, stills.at(-1)].entries()) {
    const shown = wait(
      i === stills.length - 1 ? LAST_FRAME_MS : film.millisecondsOf(film.frames[i] ?? film.frames.at(-1)),
    );
    const bitmap = await createImageBitmap(image);
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.drawImage(bitmap, (canvas.width - bitmap.width) >> 1, (canvas.height - bitmap.height) >> 1);
    bitmap.close();
    await Promise.all([shown, Promise.race([started, wait(1000)])]);
  }
  recorder.stop();
  window.walkscope.save(await recorded, `${fileName(viewer, "walk")}.${mimeType.includes("mp4") ? "mp4" : "webm"}`);
  viewer.stage.say("");
}

/** A picture as a JPEG, `pixel` times its size on screen. */
async function still(viewer, picture, pixel) {
  await picture.geometry.learnNames(nodesToName(picture));
  const { width, height } = picture.view;
  const canvas = make("canvas", { width: Math.round(width * pixel), height: Math.round(height * pixel) });
  const context = canvas.getContext("2d");
  viewer.layers.draw(picture, Math.max(2, pixel), false);
  viewer.redraw();
  context.imageSmoothingQuality = "high";
  context.drawImage(viewer.layers.gl.canvas, 0, 0, canvas.width, canvas.height);
  context.scale(pixel, pixel);
  annotate(context, picture, Infinity);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.96));
}
