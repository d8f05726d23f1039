// Draws a picture's nodes, edges, links and marks with WebGL2.

import { clamp } from "./camera.js";
import { rgb } from "./colouring.js";
import { Indices, Program, Table } from "./gpu.js";
import { frontNodes } from "./picking.js";
import { SHADERS } from "./shaders.js";
import { lineStyle } from "./style.js";

const MOST_RIBBONS = 60_000;
const DRAFT_CELL = 2.5; // pixels
const DRAFT_NODES = 30_000;

export class Layers {
  #programs = {};
  #held = new Map(); // a typed array → its copy on the GPU, for as long as each picture uses it
  #used = new Set();

  constructor(gl) {
    this.gl = gl;
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
    gl.enable(gl.BLEND);
    gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE);
    gl.enable(gl.DEPTH_TEST);
  }

  /** `pixel` is device pixels per CSS pixel. A draft, for a moving view, leaves out what is slow to draw. */
  draw(picture, pixel, draft) {
    const { gl } = this;
    const { geometry, view, style, theme, options, painted } = picture;
    const [width, height] = [Math.round(view.width * pixel), Math.round(view.height * pixel)];
    if (gl.canvas.width !== width || gl.canvas.height !== height) Object.assign(gl.canvas, { width, height });
    gl.viewport(0, 0, width, height);
    gl.clearColor(...rgb(theme.paper), 1);
    gl.depthMask(true);
    gl.depthFunc(gl.LEQUAL);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);

    const shared = {
      ...style,
      positions: this.#table("positions", geometry.positions, geometry.nodes),
      codes: this.#table("codes", painted.codes, geometry.nodes),
      palette: this.#table("palette", painted.palette, 256),
      axes: view.axes.flat(),
      origin: view.origin,
      size: [view.width, view.height],
      scale: view.scale,
      slab: picture.slab,
      reach: geometry.reach,
      peaks: Number(picture.peaks),
      fog: geometry.flat || picture.peaks ? 0 : painted.bar || picture.focusShare < 0.3 ? 0.2 : 0.33,
      bulk:
        geometry.flat || painted.bar ? 0 : picture.focusShare * clamp(0.15 * Math.log10(geometry.nodes / 2000), 0, 0.3),
      relief: geometry.flat ? 0.55 : 1,
      paper: rgb(theme.paper),
      faintColour: rgb(theme.faint),
      glow: theme.glow,
      pixel,
    };

    if (draft && geometry.nodes > DRAFT_NODES) this.#draftNodes(picture, shared);
    else {
      this.#use("spheres", shared);
      gl.drawArrays(gl.POINTS, 0, geometry.nodes);
    }

    gl.depthMask(false);
    this.#used.add(geometry.edges);
    if (picture.colouredEdges) this.#colouredEdges(picture, shared, draft);
    else if (options.edges && !(draft && geometry.edges.length > 2 * MOST_RIBBONS)) this.#edges(picture, shared);
    for (const links of picture.links) this.#links(links, picture, shared);
    gl.depthFunc(gl.ALWAYS);
    for (const { nodes, colour } of picture.marks) {
      this.#use("rings", { ...shared, colour: rgb(colour), gap: nodes.length > 200 ? 1 : 2.6 });
      this.#hold(nodes, () => new Indices(gl, nodes)).draw(gl.POINTS);
    }
    this.#freeUnused();
  }

  #draftNodes(picture, shared) {
    const nodes = frontNodes(picture, DRAFT_CELL);
    const faintOpacity = Math.min(0.6, (shared.faintOpacity * picture.geometry.nodes) / Math.max(1, nodes.length));
    const [radius, growth] = [Math.max(0.55 * DRAFT_CELL, shared.radius), 0.6 * shared.growth];
    const isSmall = shared.typical < 2.5;
    this.#use(isSmall ? "specks" : "spheres", isSmall ? { ...shared, faintOpacity, radius, growth } : shared);
    this.#hold(nodes, () => new Indices(this.gl, nodes)).draw(this.gl.POINTS);
  }

  #edges({ geometry, view, style, theme, painted, links, focusShare }, shared) {
    const { width, opacity, cover } = lineStyle(
      geometry.edgeLength * Math.sqrt(focusShare),
      view,
      geometry.nodes > 300 ? clamp(0.8 * style.typical, 1, 4) : 1.5,
    );
    // Where edges seldom cross they are the network's body, and take the colours of their nodes.
    const tint = painted.title ? clamp(1.05 - cover, 0.5, geometry.nodes > 300 ? 0.85 : 0.6) : 0.4;
    const strength = opacity * (geometry.nodes > 300 ? 1 : 0.6) * (links.some((each) => each.title) ? 0.7 : 1);
    const line = {
      ...shared,
      lineColour: rgb(theme.edge),
      tint,
      width,
      bold: 0,
      opacity: strength,
      faintOpacity: Math.min(0.55 * lineStyle(geometry.edgeLength, view, width).opacity ** 1.5, style.faintOpacity),
    };
    if (geometry.directed || geometry.edges.length <= 2 * MOST_RIBBONS) {
      this.#ribbons(geometry.edges, geometry.directed, line);
    } else {
      const thinning = width * shared.pixel;
      this.#use("hairlines", {
        ...line,
        opacity: Math.min(1, strength * thinning),
        faintOpacity: line.faintOpacity * thinning,
      });
      this.#hold(geometry.edges, () => new Indices(this.gl, geometry.edges)).draw(this.gl.LINES);
    }
  }

  #colouredEdges({ colouredEdges: { pairs, shapes, painted, length }, view, theme }, shared, draft) {
    const count = pairs.length / 2;
    const tables = {
      pairs: this.#table("pairs", pairs, count),
      shapes: this.#table("codes", shapes, count),
      edgeCodes: this.#table("codes", painted.codes, count),
      edgePalette: this.#table("palette", painted.palette, 256),
    };
    if (draft && count > MOST_RIBBONS) return;
    const { width } = lineStyle(length, view, 3.2);
    const line = { lineColour: rgb(theme.edge), tint: 0, opacity: 1, bold: 0, corners: 9, head: 4 };
    this.#use("colouredRibbons", { ...shared, ...tables, ...line, width });
    this.gl.depthMask(true); // opaque lines cover one another by depth
    this.gl.drawArrays(this.gl.TRIANGLES, 0, 9 * count);
    this.gl.depthMask(false);
  }

  #links({ pairs, length, colour, arrows, title }, { view, colouredEdges }, shared) {
    const { width, opacity } = lineStyle(length, view, !title ? 1.5 : colouredEdges && pairs.length < 100 ? 6 : 2.6);
    this.gl.depthFunc(pairs.length > 600 ? this.gl.LEQUAL : this.gl.ALWAYS); // a few links show through the network
    this.#ribbons(pairs, arrows, {
      ...shared,
      lineColour: rgb(colour),
      tint: 0,
      width,
      opacity: title ? opacity : 0.55 * opacity,
      bold: 1,
      fog: 0,
    });
  }

  #ribbons(pairs, arrows, line) {
    const corners = arrows ? 9 : 6;
    const head = arrows ? clamp(1.1 * line.typical, 4, 8) + 1.5 * line.width : 0;
    this.#use("ribbons", { ...line, pairs: this.#table("pairs", pairs, pairs.length / 2), corners, head });
    this.gl.drawArrays(this.gl.TRIANGLES, 0, (corners * pairs.length) / 2);
  }

  #use(name, values) {
    (this.#programs[name] ??= new Program(this.gl, SHADERS[name])).use(values);
  }

  #table(kind, array, count) {
    return this.#hold(array, () => new Table(this.gl, kind, count).fill(array));
  }

  #hold(array, upload) {
    if (!this.#held.has(array)) this.#held.set(array, upload());
    this.#used.add(array);
    return this.#held.get(array);
  }

  #freeUnused() {
    for (const [array, copy] of this.#held) {
      if (this.#used.has(array)) continue;
      copy.free();
      this.#held.delete(array);
    }
    this.#used.clear();
  }
}
