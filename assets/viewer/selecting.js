// The page's selection and its clicked node, as a viewer sets and shows them: ringed, or alone with the rest faint.

import { focusOn, measured } from "./scene.js";

const MOST_RINGS = 1500; // more would hide the colours under them
const FEW = 3;

export class Selection {
  /** The node that was clicked, and its edges. */
  clicked = null;
  clickedEdges = null;
  /** Null where they would add nothing. */
  rings = null;

  #selected = null;

  constructor(viewer) {
    this.viewer = viewer;
  }

  get nodes() {
    return this.#selected.nodes;
  }

  /** False for a second network, whose nodes are not those of the dataset. */
  get isShared() {
    return this.viewer.scene.selectKey === "node";
  }

  get isAlone() {
    return this.isShared && Boolean(window.walkscope.state.get("alone"));
  }

  get isDiagram() {
    return this.isAlone && Boolean(this.viewer.geometry.diagram);
  }

  click(node) {
    window.walkscope.state.set({ [this.viewer.scene.selectKey]: node === null ? null : String(node) });
  }

  toggle(node) {
    window.walkscope.selection.change([node], "toggle");
  }

  select(nodes, event) {
    window.walkscope.selection.change(nodes, event.shiftKey ? "add" : "replace");
  }

  clear() {
    window.walkscope.state.set({ [this.viewer.scene.selectKey]: null, ...(this.isShared && { selection: null }) });
  }

  /** Keep up with the page until the viewer is closed. */
  follow() {
    const { viewer } = this;
    const subscriptions = [
      window.walkscope.state.subscribe((changed, source) => viewer.scene && this.#readState(changed, source)),
      window.walkscope.selection.subscribe(({ reveal }) => viewer.scene && (reveal ? this.reveal() : this.#readNodes())),
    ];
    for (const unsubscribe of subscriptions) viewer.closed.addEventListener("abort", () => unsubscribe());
  }

  /** For another network, whose nodes are yet to be read. */
  forgetNodes() {
    this.#selected = null;
  }

  readClicked() {
    const { geometry, scene } = this.viewer;
    const text = window.walkscope.state.get(scene.selectKey) ?? "";
    const node = /^\d+$/.test(text) && Number(text) < geometry.nodes ? Number(text) : null;
    if (node === this.clicked) return;
    this.clicked = node;
    if (node !== null) this.clickedEdges = measured(geometry, { pairs: geometry.edgesOf(node), arrows: geometry.directed });
    this.viewer.redraw();
  }

  applyToScene() {
    const { whole, geometry, scene } = this.viewer;
    const selected = (this.#selected ??= new Selected(whole, this.isShared ? window.walkscope.selection.nodes() : []));
    const focus = this.isAlone && selected.nodes.length ? selected.mask : scene.ownFocus;
    if (focus !== scene.focus) Object.assign(scene, focusOn(focus, geometry));
    this.rings = selected.needsRings(scene, this.clicked) ? selected.rings : null;
  }

  reveal() {
    if (this.nodes.length && !this.isDiagram) this.viewer.move((camera) => camera.frame(this.#selected.surroundings));
    else if (this.isShared) this.viewer.move((camera) => camera.reset());
  }

  #readState(changed, source) {
    const { viewer } = this;
    this.readClicked();
    if (source === "reset") viewer.resetView();
    else if (changed.includes("alone") && !changed.includes("dataset")) {
      if (this.isAlone) window.walkscope.selection.reveal();
      else if (this.isShared) viewer.move((camera) => camera.reset());
    }
    if (source === "reset" || changed.includes("alone") || changed.includes("node")) {
      this.applyToScene();
      viewer.repaint();
    }
  }

  #readNodes() {
    this.forgetNodes();
    this.applyToScene();
    this.viewer.repaint();
  }
}

class Selected {
  /** `nodes` is a Set of node numbers. */
  constructor(geometry, nodes) {
    this.geometry = geometry;
    this.nodes = Uint32Array.from(nodes).filter((node) => node < geometry.nodes);
    this.mask = new Uint8Array(geometry.nodes);
    for (const node of this.nodes) this.mask[node] = 1;
    const stride = Math.ceil(this.nodes.length / MOST_RINGS);
    this.rings = {
      nodes: this.nodes.filter((_, place) => place % stride === 0),
      title: stride > 1 ? `Selection (1 in ${stride} ringed)` : "Selection",
    };
  }

  /** Whether rings would add anything to the scene, and to the ring of the node that was clicked. */
  needsRings({ focus, inFocus, marks }, clicked) {
    const { nodes, mask } = this;
    if (!nodes.length || (nodes.length === 1 && nodes[0] === clicked)) return false;
    if (focus && inFocus === nodes.length && nodes.every((node) => focus[node])) return false;
    return !marks.some((other) => other.nodes.length === nodes.length && other.nodes.every((node) => mask[node]));
  }

  /** What the camera should take in. A node or a link says little without its neighbours. */
  get surroundings() {
    if (this.nodes.length > FEW) return this.mask;
    const around = this.mask.slice();
    for (const node of this.nodes) for (const end of this.geometry.edgesOf(node)) around[end] = 1;
    return around;
  }
}
