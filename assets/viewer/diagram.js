// A flat diagram of some of a network's nodes, which can be dragged. walkscope/layout/flat.py lays it out.

const ABSENT = 1e4; // a depth that the diagram's slab cuts away
const LEAST_HALF_HEIGHT = 7; // in heights of the type, so that a few nodes do not fill the picture

/** The geometry with the diagram's positions. `moved` holds the places of the nodes that were dragged. */
export function asDiagram(whole, diagram, moved) {
  const { nodes, places, names, em, halfSides } = diagram;
  const positions = new Float32Array(3 * whole.nodes).map((_, at) => (at % 3 === 2 ? ABSENT : 0));
  nodes.forEach((node, i) => {
    positions.set([...(moved.get(node) ?? places[i]), 0], 3 * node);
    whole.names.set(node, names[i]);
  });
  const has = (node) => positions[3 * node + 2] === 0;
  const edges = whole.edges.filter((_, at) => has(whole.edges[at & ~1]) && has(whole.edges[at | 1]));
  const [x, y] = [halfSides[0], Math.max(halfSides[1], LEAST_HALF_HEIGHT * em)];
  const geometry = Object.assign(Object.create(whole), { whole, diagram, moved, positions, edges, has, halfSides });
  Object.assign(geometry, { flat: true, reach: 100, isAnatomy: false, hasTubes: false });
  geometry.corners = [[-x, -y, 0], [x, y, 0]];
  geometry.edgeLength = geometry.totalLength(edges);
  return geometry;
}

/** It tells the cameras of diagrams apart in the address, and is 0 for the whole network. */
export const diagramNumber = ({ diagram }) => (diagram ? 1 + parseInt(diagram.key.slice(0, 4), 36) : 0);

export function moveNode(geometry, node, [x, y]) {
  geometry.moved.set(node, [x, y].map((part) => Number(part.toFixed(3))));
  geometry.positions = geometry.positions.slice(); // the GPU's copy goes by the array's identity
  geometry.positions.set(geometry.moved.get(node), 3 * node);
}

/** In the address: the diagram's key, then node:x:y for each node. Another diagram's places mean nothing here. */
export function readMoved(text, diagram) {
  const [key, ...terms] = (text ?? "").split(",");
  const found = key === diagram.key ? terms.map((term) => term.split(":").map(Number)) : [];
  const usable = found.filter((parts) => parts.length === 3 && parts.slice(1).every((part) => Math.abs(part) < 50));
  return new Map(usable.map(([node, ...place]) => [node, place]).filter(([node]) => diagram.nodes.includes(node)));
}

export function movedText({ diagram, moved }) {
  return moved.size ? [diagram.key, ...[...moved].map((entry) => entry.flat().join(":"))].join(",") : null;
}
