// How a viewer shows the selection: ringed, or alone with the rest of the network faint.

const MOST_RINGS = 1500; // more would hide the colours under them
const FEW = 3;

export class Selected {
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
