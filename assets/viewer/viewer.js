// One viewer: it holds a scene, a camera and the user's options, and draws when one of them changes.

import { isOnScreen, nodesToName } from "./annotations.js";
import { Camera } from "./camera.js";
import { asDiagram, diagramNumber, readMoved } from "./diagram.js";
import { Display } from "./display.js";
import { make } from "./dom.js";
import { aboutEdge, edgeAt } from "./edges.js";
import { Geometry } from "./geometry.js";
import { listenToGestures } from "./gestures.js";
import { Layers } from "./layers.js";
import { Memory } from "./memory.js";
import { Pace } from "./pace.js";
import { Painter } from "./painter.js";
import { nodeAt } from "./picking.js";
import { Pointer } from "./pointer.js";
import { decodeScene } from "./scene.js";
import { Selection } from "./selecting.js";
import { Stage } from "./stage.js";
import { THEME_ATTRIBUTE } from "./style.js";
import { Toolbar } from "./toolbar.js";

const REFINE_MS = 450; // longer than a frame of any animation
const SETTLE_MS = 220;

export class Viewer {
  /** The network as it lies in space, and what is drawn: the same, or a diagram of it. */
  whole = null;
  geometry = null;
  scene = null;
  caption = [];
  selection = new Selection(this);
  pointer = new Pointer(this);

  #dataset = null;
  #display = null;
  #painter = new Painter(this);
  #stale = false;
  #frame = 0;
  #settling = 0;
  #refining = 0;
  #pace = null;
  #loading = null;
  #closing = new AbortController();

  constructor(element) {
    this.stage = new Stage();
    this.toolbar = new Toolbar(this);
    this.root = make("div", { class: "viewer" }, this.toolbar.root, this.stage.root);
    element.replaceChildren(this.root);

    const { canvas } = this.stage;
    const gl = canvas.getContext("webgl2", { antialias: false, alpha: false });
    if (!gl) {
      const advice = "Turn on hardware acceleration in its settings, or use a recent Chrome, Edge, Firefox or Safari.";
      this.stage.say(`The network view needs WebGL2, which this browser does not offer. ${advice}`, { error: true });
      return;
    }
    this.layers = new Layers(gl);
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault(), { signal: this.closed }); // asks for it back
    canvas.addEventListener("webglcontextrestored", () => {
      this.layers = new Layers(gl);
      this.redraw();
    });
    listenToGestures(this.stage.surface, this);

    const observers = [new ResizeObserver(() => this.redraw()), new MutationObserver(() => this.scene && this.repaint())];
    observers[0].observe(this.stage.root);
    observers[1].observe(document.documentElement, { attributeFilter: [THEME_ATTRIBUTE] });
    this.selection.follow();
    this.closed.addEventListener("abort", () => {
      for (const observer of observers) observer.disconnect();
      cancelAnimationFrame(this.#frame);
      clearTimeout(this.#settling);
      gl.getExtension("WEBGL_lose_context")?.loseContext();
    });
  }

  /** A signal that aborts when the viewer is closed. */
  get closed() {
    return this.#closing.signal;
  }

  close() {
    this.#closing.abort();
  }

  /** Show a payload from pages/viewer/payload.py. False if it could not be shown, or a later one took its place. */
  async show(payload) {
    if (!this.layers) return false;
    this.payload = payload;
    this.root.removeAttribute("data-drawn");
    if (this.#loading?.url !== payload.urls.geometry) {
      this.stage.say("Loading the network…");
      this.#loading = {
        url: payload.urls.geometry,
        geometry: this.attempt(() => Geometry.load(payload.urls, this.closed)),
      };
    }
    const geometry = await this.#loading.geometry;
    if (this.payload !== payload || this.closed.aborted) return false;
    if (!geometry) {
      this.#loading = null;
      return false;
    }
    if (geometry !== this.whole) this.#adopt(geometry);
    else if (payload.diagram?.key !== this.geometry.diagram?.key) this.#rearrange();

    const before = this.scene?.payload;
    if (payload.problem && payload.problem !== before?.problem) window.walkscope.tell(payload.problem, "error");
    this.scene = decodeScene(payload, this.geometry);
    this.selection.readClicked();
    this.selection.applyToScene();
    // A page that isolates nodes can ask the camera to follow, but a view restored from the URL comes first.
    const isNewFocus = before ? before.focus !== payload.focus : this.camera.atHome;
    if (isNewFocus && payload.frameFocus && payload.focus && !this.selection.isDiagram) this.move((camera) => camera.frame(this.scene.focus));
    else if (isNewFocus && before?.frameFocus) this.move((camera) => camera.reset());
    else if (!before && this.selection.isAlone && this.camera.atHome) this.selection.reveal();
    this.recolour(this.scene.colouring, []);
    return true;
  }

  /** Change the colours and the clock alone, as an animation does. */
  recolour(colouring, caption) {
    if (colouring?.table && this.scene.isRecoloured) [colouring, caption] = [this.scene.colouring, []];
    if (colouring || !this.scene.walk?.frames) this.#display.noteTitle(colouring ?? this.scene.colouredEdges?.colouring);
    this.scene.colouring = colouring;
    this.caption = caption;
    this.repaint();
  }

  get colouring() {
    return this.scene.colouring;
  }

  get options() {
    return this.#display.optionsFor(this.scene, this.geometry);
  }

  get showsTubes() {
    return Boolean(this.geometry.hasTubes && this.options.edges && this.options.tubes);
  }

  /** A second viewer on a page keeps its own camera, style and dragged nodes. */
  stateKey(name) {
    return this.payload.selectKey === "node" ? name : `${this.payload.selectKey}-${name}`;
  }

  putBack() {
    window.walkscope.state.set({ [this.stateKey("moved")]: null });
    this.#rearrange();
    this.repaint();
  }

  choose(options) {
    this.#display.choose(options);
    this.#settle();
    this.repaint();
  }

  resetView() {
    this.#display = new Display({});
    this.camera.reset();
  }

  /** Let `change` move the camera. */
  move(change) {
    change(this.camera, this.view());
    this.#settle();
    this.redraw();
  }

  reveal(node) {
    if (!isOnScreen(this.picture(), node)) this.move((camera) => camera.centreOn(this.geometry.position(node)));
  }

  /** Run something that can fail, and show its failure over the picture. */
  async attempt(work) {
    try {
      return await work();
    } catch (error) {
      if (error.name !== "AbortError") this.stage.say(error.message, { error: true, dismissible: Boolean(this.scene) });
      return null;
    }
  }

  /** All that is needed to draw. An export may ask for another size, colouring or caption. */
  picture(changes = {}) {
    return this.#painter.picture(changes);
  }

  view({ width = this.stage.root.clientWidth, height = this.stage.root.clientHeight, inset } = {}) {
    return this.camera.view(width, height, inset ?? Math.min(125, 0.2 * width));
  }

  redraw() {
    this.#stale = true;
    this.root.removeAttribute("data-drawn");
    this.requestFrame();
  }

  repaint() {
    this.#painter = new Painter(this);
    this.toolbar.refresh();
    this.redraw();
  }

  requestFrame() {
    if (!this.closed.aborted)
      this.#frame ||= requestAnimationFrame(() => {
        this.#frame = 0;
        this.#draw();
      });
  }

  #draw(inFull = !this.#pace?.isSlow) {
    if (!this.scene || !this.stage.root.clientWidth || !this.stage.root.clientHeight) return;
    const picture = this.picture();
    if (this.#stale) {
      clearTimeout(this.#refining);
      // Twice the pixels smooth the edges on an ordinary screen.
      this.layers.draw(picture, inFull ? Math.max(2, window.devicePixelRatio) : 1, !inFull);
      if (inFull) this.#pace.time(this.layers.gl);
      else this.#refining = setTimeout(() => this.#refine(), REFINE_MS);
      this.root.toggleAttribute("data-drawn", inFull && this.scene.payload === this.payload);
      this.#stale = false;
    }
    const { point, outline } = this.pointer;
    const hovered = point && nodeAt(picture, ...point, picture.isOfEdges && !picture.geometry.diagram ? 1 : 8);
    const edge = point && hovered === null ? edgeAt(picture, ...point, 8) : null;
    this.stage.write(picture, hovered, outline, edge === null ? null : aboutEdge(picture, edge));
    const pointedAt = edge === null ? [hovered ?? []].flat() : picture.colouredEdges.pairs.slice(2 * edge, 2 * edge + 2);
    if (!this.#settling) this.attempt(() => this.#learnNames([...nodesToName(picture), ...pointedAt]));
  }

  #refine() {
    if (this.#stale || this.closed.aborted) return;
    this.#stale = true;
    this.#draw(true);
  }

  async #learnNames(nodes) {
    if (await this.geometry.learnNames(nodes)) this.requestFrame();
  }

  /** Once the user's hand has come to rest, fetch the names now in view and note it in the URL. */
  #settle() {
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => {
      this.#settling = 0;
      this.requestFrame();
      const flat = diagramNumber(this.geometry);
      const camera = this.camera.atHome ? {} : { ...this.camera.state, ...(flat && { flat }) };
      this.memory.write({ ...camera, ...this.#display.chosen });
    }, SETTLE_MS);
  }

  #adopt(whole) {
    this.memory = new Memory(this.stateKey("camera"));
    // Each dataset has its own view in the state. Another network under the same dataset starts afresh.
    const dataset = window.walkscope.state.get("dataset");
    if (this.geometry && dataset === this.#dataset) this.memory.write({});
    const { yaw, pitch, zoom, x, y, z, flat = 0, ...chosen } = this.memory.read();
    this.#dataset = dataset;
    this.selection.forgetNodes();
    Object.assign(this, { whole, scene: null });
    this.#arrange();
    const fits = flat === diagramNumber(this.geometry) && ![yaw, pitch, zoom, x, y, z].includes(undefined);
    if (fits) this.camera.state = { yaw, pitch, zoom, x, y, z };
    this.#pace = new Pace(whole.nodes);
    this.#display = new Display(chosen);
    this.stage.say("");
  }

  #arrange() {
    const { whole, payload } = this;
    const moved = payload.diagram && readMoved(window.walkscope.state.get(this.stateKey("moved")), payload.diagram);
    const geometry = payload.diagram ? asDiagram(whole, payload.diagram, moved) : whole;
    Object.assign(this, { geometry, camera: new Camera(geometry) });
    this.selection.clicked = null;
  }

  /** A camera that was set for one arrangement means nothing in another. */
  #rearrange() {
    this.#arrange();
    this.selection.readClicked();
    this.#settle();
  }
}
