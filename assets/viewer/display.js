// The display options. Those that the user has set stay; the others follow the scene.

import { clamp } from "./camera.js";

const NAMES_BY_DEFAULT = 130;
const EDGES_BY_DEFAULT = 150_000;
const [MOST_NAMES, FEW_NAMES] = [120, 10];

export class Display {
  #title = null;

  constructor(chosen) {
    this.chosen = chosen;
  }

  optionsFor(scene, geometry) {
    const colouring = scene.colouring ?? scene.colouredEdges?.colouring;
    const areFew = geometry.edges.length <= 2 * EDGES_BY_DEFAULT || geometry.hasTubes;
    const isRanked = [1, 2].includes(this.chosen.naming);
    return {
      edges: Boolean(scene.colouredEdges) || (scene.showEdges && areFew),
      tubes: true,
      ruler: Boolean(geometry.unit || scene.micrometres),
      names: (scene.inFocus <= NAMES_BY_DEFAULT && !geometry.hasTubes) || Boolean(geometry.diagram),
      naming: 0,
      most: isRanked ? FEW_NAMES : (geometry.diagram?.nodes.length ?? MOST_NAMES),
      size: 1,
      log: Boolean(colouring?.log),
      hide: 0,
      peaks: Boolean(colouring?.peaks),
      depth: 1,
      slab: 0,
      at: 0,
      thick: 0.12,
      ...this.chosen,
    };
  }

  choose(options) {
    Object.assign(this.chosen, options);
  }

  /** A scale that was chosen for one quantity does not carry over to another. */
  noteTitle(colouring) {
    if (colouring && this.#title && colouring.title !== this.#title)
      for (const name of ["log", "hide", "peaks"]) delete this.chosen[name];
    this.#title = colouring?.title ?? this.#title;
  }
}

/** Four numbers whose product with (x, y, z, 1) is within ±1 inside the slab. */
export function slabOf({ slab, at, thick }, geometry) {
  const product = [0, 0, geometry.diagram ? 1 : 0, 0]; // a diagram keeps its absent nodes at a great depth
  if (geometry.flat || ![1, 2, 3].includes(slab)) return product;
  const thickness = clamp(thick, 0.01, 1);
  product[slab - 1] = 1 / (thickness * Math.max(1e-6, geometry.halfSides[slab - 1]));
  product[3] = -at / thickness;
  return product;
}
