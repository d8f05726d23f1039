// The display options. Those that the user has set stay; the others follow the scene.

import { clamp } from "./camera.js";
import { decodeColouring } from "./scene.js";
import { requestJson } from "./transport.js";

const NAMES_BY_DEFAULT = 130;
const EDGES_BY_DEFAULT = 150_000;

export class Display {
  #attributes = new Map(); // by the option "colour", which counts them from 1; null while one is on its way
  #title = null;

  constructor(geometry, chosen) {
    Object.assign(this, { geometry, chosen });
    if (!(chosen.colour - 1 in geometry.attributes)) delete chosen.colour;
  }

  colouringOf(scene) {
    return this.#attributes.get(this.chosen.colour) ?? scene.colouring;
  }

  optionsFor(scene) {
    const colouring = this.colouringOf(scene) ?? scene.colouredEdges?.colouring;
    return {
      colour: 0,
      edges: Boolean(scene.colouredEdges) || (scene.showEdges && this.geometry.edges.length <= 2 * EDGES_BY_DEFAULT),
      names: scene.inFocus <= NAMES_BY_DEFAULT,
      size: 1,
      log: Boolean(colouring?.log),
      hide: 0,
      peaks: Boolean(colouring?.peaks),
      slab: 0,
      at: 0,
      thick: 0.12,
      ...this.chosen,
    };
  }

  choose(options) {
    if ("colour" in options) this.#forgetColours();
    Object.assign(this.chosen, options);
  }

  /** A scale that was chosen for one quantity does not carry over to another. */
  noteTitle(colouring) {
    if (colouring && this.#title && colouring.title !== this.#title) this.#forgetColours();
    this.#title = colouring?.title ?? this.#title;
  }

  /** Fetch the chosen attribute if it is missing. True if it was. */
  async learnAttribute(signal) {
    const number = this.chosen.colour;
    if (!number || this.#attributes.has(number)) return false;
    const attributes = (this.#attributes = new Map([[number, null]]));
    attributes.set(
      number,
      decodeColouring(await requestJson(`${this.geometry.urls.attributes}/${number - 1}`, { signal })),
    );
    return true;
  }

  #forgetColours() {
    for (const name of ["colour", "log", "hide", "peaks"]) delete this.chosen[name];
  }
}

/** Four numbers whose product with (x, y, z, 1) is within ±1 inside the slab. */
export function slabOf({ slab, at, thick }, geometry) {
  const product = [0, 0, 0, 0];
  if (geometry.flat || ![1, 2, 3].includes(slab)) return product;
  const thickness = clamp(thick, 0.01, 1);
  product[slab - 1] = 1 / (thickness * Math.max(1e-6, geometry.halfSides[slab - 1]));
  product[3] = -at / thickness;
  return product;
}
