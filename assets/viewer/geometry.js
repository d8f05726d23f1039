// One network's shape. Positions come centred, and scaled so that all but far outliers lie within ±1.
// Whatever lies farther than `reach` from the centre is such an outlier, and is drawn small and pale.

import { sum } from "./colouring.js";
import { packets, requestJson } from "./transport.js";

const SAMPLE = 20_000;

export class Geometry {
  static async load(urls, signal) {
    const [received] = await Array.fromAsync(packets(urls.geometry, { signal }));
    return new Geometry(urls, received.header, received.body);
  }

  constructor(urls, header, body) {
    const { nodes, directed, flat, centre, radius, halfSides, reach, attributes, names } = header;
    Object.assign(this, { urls, nodes, directed, flat, centre, radius, halfSides, reach, attributes });
    this.positions = new Float32Array(body, 0, 3 * nodes);
    this.edges = new Uint32Array(body, 12 * nodes);
    this.degrees = new Uint32Array(nodes);
    for (let i = 0; i < this.edges.length; i++) this.degrees[this.edges[i]]++;
    this.edgeLength = this.totalLength(this.edges);
    this.names = new Map(names?.entries());
  }

  position(node) {
    return [this.positions[3 * node], this.positions[3 * node + 1], this.positions[3 * node + 2]];
  }

  /** Positions that stand for the body of the network, or for the nodes of it whose byte is set. */
  sample(among = null) {
    const stride = Math.ceil((among ? sum(among) : this.nodes) / SAMPLE);
    const points = [];
    for (let node = 0, seen = 0; node < this.nodes; node++) {
      if ((!among || among[node]) && seen++ % stride === 0) points.push(this.position(node));
    }
    const near = points.filter((point) => Math.hypot(...point) <= this.reach);
    return near.length ? near : points;
  }

  /** About how much line these node pairs draw. */
  totalLength(pairs) {
    const stride = Math.ceil(pairs.length / 2 / SAMPLE);
    let total = 0;
    for (let i = 0; i < pairs.length; i += 2 * stride) {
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
