// How large and how strong things are drawn, so that 34 nodes and 2 million both read well.

import { clamp } from "./camera.js";

const THEMES = {
  light: { edge: "#5c6878", faint: "#a9b2bf", glow: 0 },
  dark: { edge: "#aab6c6", faint: "#5f6a7a", glow: 1 },
};

export const THEME_ATTRIBUTE = "data-mantine-color-scheme";

/** Colours as six hex digits; paper and ink are the page's own. */
export function currentTheme() {
  const page = getComputedStyle(document.documentElement);
  const [paper, ink, muted] = ["--paper", "--ink", "--soft"].map((name) => page.getPropertyValue(name).trim());
  return { paper, ink, muted, ...(THEMES[document.documentElement.getAttribute(THEME_ATTRIBUTE)] ?? THEMES.light) };
}

/** Radii in pixels: `radius` for a node of prominence 0, and `growth` more at prominence 1. */
export function nodeStyle(geometry, inFocus, view, size) {
  if (geometry.diagram) {
    const typical = size * Math.min(13, 0.44 * geometry.diagram.em * view.scale);
    return { typical, radius: 0.68 * typical, growth: 0.72 * typical, faintRadius: 0.55 * typical, faintOpacity: 0.6 };
  }
  const radiusAmong = (count, zoom = view.zoom) => {
    const share = Math.min(0.029 * (Math.max(count, 34) / 34) ** -0.2, geometry.flat ? 0.42 / Math.sqrt(count) : 1);
    return size * clamp(share * Math.sqrt(view.area / Math.PI) * zoom ** 0.6, 0.55, 13);
  };
  // A few nodes in focus are enlarged, until the zoom does that for them.
  const enlarged = radiusAmong(Math.sqrt(geometry.nodes * Math.max(1, inFocus)), Math.min(1, view.zoom));
  const typical = Math.max(enlarged, radiusAmong(geometry.nodes));
  const faintRadius = Math.max(0.5, 0.55 * radiusAmong(geometry.nodes));
  const cover = (geometry.nodes * Math.PI * faintRadius ** 2) / (view.area * Math.max(view.zoom ** 2, 0.1));
  return {
    typical,
    radius: 0.68 * typical,
    growth: 0.72 * typical,
    faintRadius,
    faintOpacity: clamp(0.3 / cover, 0.03, clamp(5 * geometry.nodes ** -0.3, 0.12, 0.6)),
  };
}

/** The radius and the width that stand for a level from 0 to 1, as in walkscope/figures/scene.py. */
export const sizedRadius = ({ typical }, level) => typical * (0.45 + 1.35 * level);
export const sizedWidth = (width, level) => width * (0.35 + 2.4 * level ** 2);

/** The width and opacity of a scene's own edges, before each has its own width. */
export function edgeStyle({ length, colouring, widths }, view) {
  const { width, opacity } = lineStyle(length, view, colouring || widths ? 2.4 : 1.4);
  return { width, opacity: colouring ? 1 : 0.7 * opacity };
}

/** Lines of a given total length grow thinner and paler as they cover more of the picture. */
export function lineStyle(length, view, widest) {
  const cover = (length * view.fit) / (view.area * Math.max(view.zoom, 0.3)); // at one pixel wide
  const width = clamp(0.34 / cover, 0.8, Math.max(0.8, widest));
  return { width, opacity: clamp((view.isDiagram ? 0.24 : 0.42) / (cover * width) ** 0.9, 0.03, 0.9), cover };
}
