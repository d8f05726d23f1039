// Draws a picture's nodes, edges, tubes, links and marks with WebGL2.

import { clamp } from "./camera.js";
import { rgb } from "./colouring.js";
import { Indices, Program, Table } from "./gpu.js";
import { frontNodes, nodesInView } from "./picking.js";
import { SHADERS } from "./shaders.js";
import { edgeStyle, lineStyle, sizedRadius } from "./style.js";
import { TUBE_SHADERS } from "./tubes.js";

const MOST_RIBBONS = 60_000;
const RING_GAP = 2.6; // pixels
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
    this.largestPoint = gl.getParameter(gl.ALIASED_POINT_SIZE_RANGE)[1];
  }

  /** `pixel` is device pixels per CSS pixel. A draft, for a moving view, leaves out what is slow to draw. */
  draw(picture, pixel, draft) {
    const { gl } = this;
    const { geometry, view, style, theme, options, painted, sizes, tubes } = picture;
    const [width, height] = [Math.round(view.width * pixel), Math.round(view.height * pixel)];
    if (gl.canvas.width !== width || gl.canvas.height !== height) Object.assign(gl.canvas, { width, height });
    gl.viewport(0, 0, width, height);
    gl.clearColor(...rgb(theme.paper), 1);
    gl.depthMask(true);
    gl.depthFunc(gl.LEQUAL);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);

    const hasScale = painted.bar || picture.colouredEdges?.painted;
    const fog = (hasScale || picture.focusShare < 0.3 ? 0.2 : 0.33) * (tubes ? 1.5 : 1) * picture.depth;
    const shared = {
      ...style,
      positions: this.#table("positions", geometry.positions, geometry.nodes),
      codes: this.#table("codes", painted.codes, geometry.nodes),
      levels: this.#table("codes", sizes?.levels ?? painted.codes, geometry.nodes),
      sized: sizes ? [sizedRadius(style, 0), sizedRadius(style, 1) - sizedRadius(style, 0)] : [0, 0],
      palette: this.#table("palette", painted.palette, 256),
      axes: view.axes.flat(),
      origin: view.origin,
      size: [view.width, view.height],
      scale: view.scale,
      slab: picture.slab,
      reach: geometry.reach,
      peaks: Number(picture.peaks),
      fog: geometry.flat || picture.peaks ? 0 : Math.min(fog, 0.9),
      bulk:
        geometry.flat || painted.bar ? 0 : picture.focusShare * clamp(0.15 * Math.log10(geometry.nodes / 2000), 0, 0.3),
      relief: geometry.diagram ? 0.2 : geometry.flat ? 0.55 : 1,
      paper: rgb(theme.paper),
      faintColour: rgb(theme.faint),
      glow: theme.glow,
      pixel,
    };

    const widest = sizedRadius(style, 1) + 2 * RING_GAP;
    const areLarge = 2 * widest * pixel > this.largestPoint;
    const asTubes = tubes && !(draft && tubes.count > MOST_RIBBONS);
    if (asTubes) this.#tubes(picture, shared);
    else for (const array of Object.values(tubes ?? {})) this.#used.add(array);
    if (!asTubes || sizes) {
      if (areLarge) this.#squares("largeSpheres", nodesInView(picture, widest), shared);
      else if (draft && geometry.nodes > DRAFT_NODES) this.#draftNodes(picture, shared);
      else {
        this.#use("spheres", shared);
        gl.drawArrays(gl.POINTS, 0, geometry.nodes);
      }
    }

    gl.depthMask(false);
    this.#used.add(geometry.edges);
    if (options.edges && !tubes) {
      if (picture.colouredEdges) this.#colouredEdges(picture, shared, draft);
      else if (!(draft && geometry.edges.length > 2 * MOST_RIBBONS)) this.#edges(picture, shared);
    }
    for (const links of picture.links) this.#links(links, picture, shared);
    gl.depthFunc(gl.ALWAYS);
    for (const { nodes, colour } of picture.marks) {
      const ring = { ...shared, colour: rgb(colour), gap: nodes.length > 200 ? 1 : Math.min(RING_GAP, picture.type / 5) };
      if (areLarge) this.#squares("largeRings", nodes.slice(), ring);
      else {
        this.#use("rings", ring);
        this.#hold(nodes, () => new Indices(gl, nodes)).draw(gl.POINTS);
      }
    }
    this.#freeUnused();
  }

  #squares(name, nodes, values) {
    this.#use(name, { ...values, listed: this.#table("nodes", nodes, nodes.length) });
    this.gl.drawArrays(this.gl.TRIANGLES, 0, 6 * nodes.length);
  }

  #tubes({ tubes: { count, points, owners, ends }, colouredEdges, painted, geometry, theme }, shared) {
    const segments = ends.length / 2;
    const own = colouredEdges?.pairs.length === ends.length ? colouredEdges : null;
    const values = {
      ...shared,
      tubePoints: this.#table("palette", points, count),
      tubeOwners: this.#table("owners", owners, count),
      tubeEnds: this.#table("pairs", ends, segments),
      edgeCodes: own?.painted ? this.#table("codes", own.painted.codes, segments) : shared.codes,
      tubePalette: own?.painted ? this.#table("palette", own.painted.palette, 256) : shared.palette,
      byEdge: Number(Boolean(own?.painted)),
      blends: Number(Boolean(painted.bar)),
    };
    this.#use("tubes", values);
    this.gl.drawArrays(this.gl.TRIANGLES, 0, 6 * (count - 1));
    if (!(own ? own.hasArrows : geometry.directed)) return;
    const pairs = this.#table("pairs", own?.pairs ?? ends, segments);
    const shapes = own ? this.#table("codes", own.shapes, segments) : shared.codes;
    this.#use("tubeHeads", { ...values, pairs, shapes, allPoint: Number(!own), colour: rgb(theme.ink) });
    this.gl.drawArrays(this.gl.TRIANGLES, 0, 3 * (count - 1));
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
    const isMesh = geometry.nodes > 300 && !geometry.diagram;
    const { width, opacity, cover } = lineStyle(
      geometry.edgeLength * (geometry.diagram ? 1 : Math.sqrt(focusShare)),
      view,
      isMesh ? clamp(0.8 * style.typical, 1, 4) : 1.5,
    );
    // Where edges seldom cross they are the network's body, and take the colours of their nodes.
    const tint = geometry.diagram ? 0 : painted.title ? clamp(1.05 - cover, 0.5, isMesh ? 0.85 : 0.6) : 0.4;
    const strength = opacity * (isMesh ? 1 : 0.6) * (links.some((each) => each.title) ? 0.7 : 1);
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

  #colouredEdges({ colouredEdges, view, theme }, shared, draft) {
    const { pairs, shapes, painted, isSigned } = colouredEdges;
    const count = pairs.length / 2;
    const tables = {
      pairs: this.#table("pairs", pairs, count),
      shapes: this.#table("codes", shapes, count),
      edgeCodes: this.#table("codes", painted?.codes ?? shapes, count),
      edgePalette: painted ? this.#table("palette", painted.palette, 256) : shared.palette,
    };
    if (draft && count > MOST_RIBBONS) return;
    const corners = isSigned ? 12 : 9;
    const line = { lineColour: rgb(theme.edge), tint: 0, bold: 0, corners, head: clamp(shared.typical, 4, 7) };
    const byEdge = Number(Boolean(painted));
    this.#use("colouredRibbons", { ...shared, ...tables, ...line, ...edgeStyle(colouredEdges, view), byEdge });
    this.gl.depthMask(Boolean(painted)); // opaque lines cover one another by depth
    this.gl.drawArrays(this.gl.TRIANGLES, 0, corners * count);
    this.gl.depthMask(false);
  }

  #links({ pairs, length, colour, arrows, title }, { view, colouredEdges }, shared) {
    const { width, opacity } = lineStyle(length, view, !title ? 1.5 : colouredEdges?.painted && pairs.length < 100 ? 6 : 2.6);
    this.gl.depthFunc(pairs.length > 600 ? this.gl.LEQUAL : this.gl.ALWAYS); // a few links show through the network
    this.#ribbons(pairs, arrows, {
      ...shared,
      lineColour: rgb(colour),
      tint: 0,
      width,
      opacity: title ? Math.max(opacity, view.isDiagram ? 0.8 : 0) : 0.55 * opacity,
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
    (this.#programs[name] ??= new Program(this.gl, SHADERS[name] ?? TUBE_SHADERS[name])).use(values);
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
