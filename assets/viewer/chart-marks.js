// A chart's SVG as plain paths, words and images, which the server prints as a PDF. Only a browser can lay an SVG out.

export function marksOf(text) {
  const holder = document.body.appendChild(document.createElement("div"));
  holder.style.cssText = "all: initial; position: fixed; left: 0; top: 0; opacity: 0; pointer-events: none";
  const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  holder.attachShadow({ mode: "open" }).append(svg);
  svg.style.display = "block";
  try {
    const drawn = [...svg.querySelectorAll("path, rect, line, text, image")].filter(
      (element) => !element.closest("defs, clipPath") && element.getClientRects().length,
    );
    return drawn.flatMap((element) => marksOfElement(element, getComputedStyle(element)));
  } finally {
    holder.remove();
  }
}

function marksOfElement(element, style) {
  if (style.visibility === "hidden") return [];
  if (element.tagName === "text") return words(element, style);
  const clip = clipOf(element);
  if (element.tagName === "image") return [{ png: element.href.baseVal.split(",")[1], box: boxOf(element), clip }];
  if (style.fill.startsWith("url")) return [{ png: gradient(element, style.fill), box: boxOf(element), clip }];
  const { a, b, c, d, e, f } = element.getScreenCTM();
  const [path, width] = [outline(element), parseFloat(style.strokeWidth)];
  const [fill, stroke] = [paint(element, "fill"), width ? paint(element, "stroke") : null];
  const dashes = style.strokeDasharray.match(/[\d.]+/g)?.map(Number) ?? [];
  return path && (fill || stroke) ? [{ path, matrix: [a, b, c, d, e, f], fill, stroke, width, dashes, clip }] : [];
}

function outline(element) {
  const read = (...names) => names.map((name) => element[name].baseVal.value);
  if (element.tagName === "path") return element.getAttribute("d");
  if (element.tagName === "line") return `M${read("x1", "y1")}L${read("x2", "y2")}`;
  const [x, y, width, height] = read("x", "y", "width", "height");
  return `M${x},${y}h${width}v${height}h${-width}Z`;
}

/** Red, green, blue and opacity, from 0 to 1; or null where nothing shows. */
function paint(element, part) {
  const style = getComputedStyle(element);
  if (!style[part].startsWith("rgb")) return null;
  const [red, green, blue, alpha = 1] = style[part].match(/[\d.]+/g).map(Number);
  let opacity = alpha * style[`${part}Opacity`];
  for (let each = element; each; each = each.parentElement) opacity *= getComputedStyle(each).opacity;
  return opacity ? [red / 255, green / 255, blue / 255, opacity] : null;
}

/** Left, top, right and bottom. */
function boxOf(element, { x, y, width, height } = element.getBBox()) {
  const corners = [new DOMPoint(x, y), new DOMPoint(x + width, y + height)];
  return corners.map((corner) => corner.matrixTransform(element.getScreenCTM())).flatMap(({ x, y }) => [x, y]);
}

const referent = (element, url) => element.getRootNode().getElementById(url.match(/#([^"')]+)/)[1]);

function clipOf(element) {
  const clipped = element.closest("[clip-path]");
  const rectangle = clipped && referent(clipped, clipped.getAttribute("clip-path"))?.querySelector("rect");
  if (!rectangle) return null;
  const sides = ["x", "y", "width", "height"].map((name) => [name, rectangle[name].baseVal.value]);
  return boxOf(clipped, Object.fromEntries(sides));
}

/** A colour bar. */
function gradient(element, url) {
  const source = referent(element, url);
  const canvas = Object.assign(document.createElement("canvas"), { width: 256, height: 256 });
  const context = canvas.getContext("2d");
  context.fillStyle = context.createLinearGradient(...["x1", "y1", "x2", "y2"].map((name) => 256 * source.getAttribute(name)));
  for (const stop of source.children) context.fillStyle.addColorStop(stop.offset.baseVal, stop.getAttribute("stop-color"));
  context.fillRect(0, 0, 256, 256);
  return canvas.toDataURL().split(",")[1];
}

/** A mark for each run of letters. A lone run keeps its anchor, in case the server's type is wider. */
function words(text, { textAnchor }) {
  const [matrix, marks] = [text.getScreenCTM(), []];
  const runs = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
  for (let first = 0; runs.nextNode() && first < text.getNumberOfChars(); first += runs.currentNode.length) {
    const { data, parentElement } = runs.currentNode;
    const [letters, fill] = [data.replaceAll("\u200b", ""), paint(parentElement, "fill")];
    if (!letters.trim() || !fill) continue;
    const anchor = data === text.textContent ? textAnchor : "start";
    const start = text.getStartPositionOfChar(first + data.search(/[^\u200b]/));
    const along = start.x + { start: 0, middle: 0.5, end: 1 }[anchor] * text.getComputedTextLength();
    const { x, y } = new DOMPoint(along, start.y).matrixTransform(matrix);
    const { fontSize, fontWeight } = getComputedStyle(parentElement);
    const [size, angle] = [parseFloat(fontSize) * Math.hypot(matrix.a, matrix.b), Math.atan2(-matrix.b, matrix.a)];
    marks.push({ letters, x, y, anchor, size, angle, bold: fontWeight > 500, fill });
  }
  return marks;
}
