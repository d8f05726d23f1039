// What the pointer does in a viewer: it hovers, picks a node, draws an outline around several, or drags one in a diagram.

import { movedText, moveNode } from "./diagram.js";
import { nodeAt, nodesWithin } from "./picking.js";

export class Pointer {
  /** Where it hovers over the picture. */
  point = null;
  /** "box" or "lasso" while a drag selects, and the corners that it has drawn. */
  tool = null;
  outline = null;
  /** A page may take over clicks and searches, and the nodes of a box or a lasso. */
  onPick = null;
  onRegion = null;

  constructor(viewer) {
    this.viewer = viewer;
  }

  hover(point) {
    this.point = point;
    this.viewer.requestFrame();
  }

  click(point, event) {
    this.pick(nodeAt(this.viewer.picture(), ...point, event.pointerType === "touch" ? 18 : 8), event);
  }

  pick(node, event) {
    const { selection } = this.viewer;
    if (this.onPick) this.onPick(node, event);
    else if (node !== null && event.shiftKey && selection.isShared) selection.toggle(node);
    else selection.click(node);
  }

  useTool(tool) {
    this.tool = tool;
    this.viewer.stage.surface.toggleAttribute("data-boxing", Boolean(tool));
    this.viewer.toolbar.refresh();
  }

  drawOutline(corners) {
    this.outline = corners;
    this.viewer.requestFrame();
  }

  finishOutline(event) {
    const { viewer } = this;
    const nodes = nodesWithin(viewer.picture(), this.outline, viewer.options.hide > 0 || Boolean(viewer.scene.focus));
    this.useTool(null);
    if (!nodes.length) return;
    if (this.onRegion) this.onRegion(nodes, event);
    else viewer.selection.select(nodes, event);
  }

  draggableAt(point) {
    return this.viewer.geometry.diagram ? nodeAt(this.viewer.picture(), ...point, 4) : null;
  }

  dragNode(node, dx, dy) {
    const { viewer } = this;
    const [[x, y], { scale }] = [viewer.geometry.position(node), viewer.view()];
    moveNode(viewer.geometry, node, [x + dx / scale, y - dy / scale]);
    viewer.redraw();
  }

  dropNode() {
    const { viewer } = this;
    window.walkscope.state.set({ [viewer.stateKey("moved")]: movedText(viewer.geometry) });
    viewer.toolbar.refresh();
  }
}
