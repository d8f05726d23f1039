// One network's shape. Positions come centred, and scaled so that all but far outliers lie within ±1.
// Whatever lies farther than `reach` from the centre is such an outlier, and is drawn small and pale.

import { sum } from "./colouring.js";
import { packets, requestJson } from "./transport.js";

const SAMPLE = 20_000;

export class Geometry {
  static async load(urls, signal) {
    const [received] = await Array.fromAsync(packets(urls.geometry, { signal }));
    const geometry = new Geometry(urls, received.header, received.body);
    if (geometry.hasTubes) {
      const [{ header, body }] = await Array.fromAsync(packets(urls.tubes, { signal }));
      const count = header.points;
      const [points, owners] = [new Float32Array(body, 0, 4 * count), new Float32Array(body, 16 * count, 2 * count)];
      geometry.tubes = { count, points, owners, ends: new Uint32Array(body, 24 * count) };
    }
    return geometry;
  }

  constructor(urls, { names, ...header }, body) {
    const { nodes } = header;
    Object.assign(this, header, { urls });
    this.positions = new Float32Array(body, 0, 3 * nodes);
    this.edges = new Uint32Array(body, 12 * nodes);
    this.degrees = new Uint32Array(nodes);
    for (let i = 0; i < this.edges.length; i++) this.degrees[this.edges[i]]++;
    this.edgeLength = this.totalLength(this.edges);
    this.names = new Map(names?.entries());
  }

  /** False for a node that a diagram leaves out. */
  has() {
    return true;
  }

  position(node) {
    return [this.positions[3 * node], this.positions[3 * node + 1], this.positions[3 * node + 2]];
  }

  /** Positions that stand for the body of the network, or for the nodes of it whose byte is set. */
  sample(among = null) {
    if (this.corners && !among) return [...this.corners, ...[...this.moved.keys()].map((node) => this.position(node))];
    const stride = Math.ceil((among ? sum(among) : this.nodes) / SAMPLE);
    const points = [];
    for (let node = 0, seen = 0; node < this.nodes; node++) {
      if ((!among || among[node]) && seen++ % stride === 0) points.push(this.position(node));
    }
    const near = points.filter((point) => Math.hypot(...point) <= this.reach);
    return [...(near.length ? near : points), ...(this.tubes && !among ? this.#alongTubes() : [])];
  }

  /** A vessel may bend beyond the nodes at its ends. */
  #alongTubes() {
    const { count, points } = this.tubes;
    const stride = Math.ceil(count / SAMPLE);
    const sampled = Array.from({ length: Math.floor(count / stride) }, (_, i) => [...points.subarray(4 * i * stride, 4 * i * stride + 3)]);
    return sampled.filter((point) => Math.hypot(...point) <= 1.3 * this.reach);
  }

  /** About how much line these node pairs draw. */
  totalLength(pairs) {
    const stride = this.diagram ? 1 : Math.ceil(pairs.length / 2 / SAMPLE);
    let total = 0;
    for (let i = 0; i < pairs.length; i += 2 * stride) {
      if (!this.has(pairs[i]) || !this.has(pairs[i + 1])) continue;
      const [from, to] = [this.position(pairs[i]), this.position(pairs[i + 1])];
      total += Math.min(2, Math.hypot(from[0] - to[0], from[1] - to[1], from[2] - to[2]));
    }
    return total * stride;
  }

  edgesOf(node) {
    const found = [];
    for (let at = this.edges.indexOf(node); at >= 0; at = this.edges.indexOf(node, at + 1)) {
      found.push(this.edges[at & ~1], this.edges[at | 1]);
    }
    return Uint32Array.from(found);
  }

  /** Fetch whichever of these names are missing. True if there were any. */
  async learnNames(nodes) {
    const missing = nodes.filter((node) => !this.names.has(node));
    if (!missing.length) return false;
    for (const node of missing) this.names.set(node, ""); // asked for once, even while the answer is on its way
    const names = await requestJson(`${this.urls.names}?nodes=${missing}`).catch((error) => {
      for (const node of missing) this.names.delete(node);
      throw error;
    });
    missing.forEach((node, place) => this.names.set(node, names[place]));
    return true;
  }
}
