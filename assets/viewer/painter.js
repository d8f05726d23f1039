// From a viewer's scene, camera and options to a picture: all that the layers, the legend and an export draw from.

import { clamp } from "./camera.js";
import { extremes, paint } from "./colouring.js";
import { slabOf } from "./display.js";
import { paintEdges } from "./edges.js";
import { currentTheme, nodeStyle } from "./style.js";

/** It keeps the colours while the camera moves, so a new one is needed when they change. */
export class Painter {
  #painted = null;
  #paintedEdges = null;
  #ranked = null;

  constructor(viewer) {
    this.viewer = viewer;
  }

  picture({ colouring, caption, ...size }) {
    const { viewer } = this;
    const { geometry, scene, options, selection } = viewer;
    const theme = currentTheme();
    const edges = options.edges && scene.colouredEdges;
    // Where only the edges have colours, the nodes step back.
    const isOfEdges = Boolean(edges?.colouring) && !(colouring ?? viewer.colouring);
    const palette = { ...scene.palette };
    if (theme.glow) palette.sequential = palette.sequentialOnDark;
    if (viewer.showsTubes && !isOfEdges) palette.plain = palette.vessel;
    const paintWith = (chosen) => paint(chosen, scene.focus, geometry.nodes, palette, options);
    const painted = colouring ? paintWith(colouring) : (this.#painted ??= paintWith(viewer.colouring));
    const view = viewer.view(size);
    const nodeSize = clamp(options.size, 0.3, 2.5);
    const stepsBack = isOfEdges && !scene.sizes && !geometry.diagram;
    const rings = selection.rings && { ...selection.rings, colour: theme.ink };
    if (edges) this.#paintedEdges ??= paintEdges(edges, palette, isOfEdges ? options : null);
    return {
      geometry,
      view,
      theme,
      options,
      painted,
      isOfEdges,
      colouredEdges: edges ? { ...edges, painted: this.#paintedEdges } : null,
      slab: slabOf(options, geometry),
      selected: selection.clicked,
      colouring: colouring ?? viewer.colouring,
      caption: caption ?? viewer.caption,
      size: nodeSize,
      sizes: scene.sizes,
      micrometres: scene.micrometres,
      style: nodeStyle(geometry, scene.inFocus, view, nodeSize * (stepsBack ? 0.3 : 1)),
      type: geometry.diagram ? clamp(geometry.diagram.em * view.scale, 10, 13) : 13,
      tubes: viewer.showsTubes ? geometry.tubes : null,
      depth: clamp(options.depth, 0, 2),
      peaks: Boolean(options.peaks && painted.bar),
      labelled: options.names ? this.#toName(options) : [],
      links:
        selection.clicked !== null && options.edges
          ? [{ ...selection.clickedEdges, colour: theme.ink }, ...scene.links]
          : scene.links,
      rings,
      marks: rings ? [rings, ...scene.marks] : scene.marks,
      focusShare: Math.max(1, scene.inFocus) / geometry.nodes,
    };
  }

  /** `naming` counts the choices of the toolbar's “Which”. */
  #toName({ naming, most }) {
    const { colouring, scene, selection } = this.viewer;
    if (naming === 3) return selection.nodes;
    if (!naming || colouring?.kind !== "values") return scene.byDegree();
    return (this.#ranked ??= extremes(colouring, scene.focus, clamp(most, 1, 500), naming === 1 ? 1 : -1));
  }
}
