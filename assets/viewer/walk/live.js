// The walk that Home opens on, from pages/home/live_walk.py. It plays in a loop, and sways until it is dragged.

import { button, icon } from "../dom.js";
import { viewerOf } from "../index.js";
import { packets } from "../transport.js";
import { timeText } from "./clock.js";

const FILM_MS = 14_000;
const SWAY_MS = 40_000;
const SWAY_RADIANS = 0.3;
const FRAME_MS = 30;
const OPENS_AT = 0.66; // of the film, so that the first picture, and a still one, show a walk under way

export async function playLiveWalk(element) {
  const viewer = viewerOf(element);
  const film = await viewer.attempt(() => Array.fromAsync(packets(element.dataset.liveWalk, { signal: viewer.closed })));
  if (!film || !(await viewer.show(film[0].header.scene))) return;
  const [{ header, body }] = film;
  const [fields, { nodes }, { colouring }] = [new Float32Array(body), viewer.geometry, viewer.scene];
  let [played, playing, request] = [OPENS_AT * FILM_MS, false, 0];

  function show() {
    const at = ((played % FILM_MS) / FILM_MS) * (header.seconds.length - 1);
    const [frame, share] = [Math.floor(at), at % 1];
    const between = (earlier, later) => earlier ** (1 - share) * later ** share;
    const values = fields.slice(frame * nodes, (frame + 1) * nodes).map((p, node) => between(p, fields[(frame + 1) * nodes + node]));
    if (viewer.camera.atHome) viewer.camera.yaw = viewer.camera.home[0] + SWAY_RADIANS * Math.sin((2 * Math.PI * (played - OPENS_AT * FILM_MS)) / SWAY_MS);
    const clock = timeText(between(header.seconds[frame], header.seconds[frame + 1]), { inSteps: false }, 2);
    viewer.recolour({ ...colouring, values, faintBelow: true, floored: false }, [`after ${clock}`]);
  }

  function advance(shownAt) {
    request = requestAnimationFrame((now) => {
      if (viewer.closed.aborted) return;
      if (now - shownAt < FRAME_MS) return advance(shownAt);
      if (element.getBoundingClientRect().bottom > 0) {
        played += Math.min(now - shownAt, 250);
        show();
      }
      advance(now);
    });
  }

  const control = button("", "", () => play(!playing));
  function play(isOn) {
    playing = isOn;
    control.replaceChildren(icon(isOn ? "pause" : "play"));
    control.ariaLabel = control.title = isOn ? "Pause" : "Play";
    cancelAnimationFrame(request);
    if (isOn) advance(performance.now());
  }

  viewer.pointer.onPick = () => {};
  element.addEventListener("wheel", (event) => event.stopPropagation(), { capture: true, passive: true }); // it scrolls the page
  viewer.stage.root.append(control);
  show();
  play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
}
