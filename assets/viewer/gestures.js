// Mouse, touch and keyboard on the picture.

const CLICK_SLACK = 5;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const OUTLINES = {
  box: ([[left, top]], [x, y]) => [[left, top], [x, top], [x, y], [left, y]],
  lasso: (corners, point) => [...corners, point],
};

export function listenToGestures(surface, viewer) {
  const { pointer } = viewer;
  const touches = new Map();
  let pressedAt = null; // null once a press has become a drag
  let held = null; // the node of a diagram that was pressed

  const pointOf = (event) => {
    const { left, top } = surface.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  const drag = (dx, dy, pan) =>
    viewer.move((camera, view) => (pan || viewer.geometry.flat ? camera.pan(dx, dy, view) : camera.orbit(dx, dy)));

  const handlers = {
    pointerdown(event) {
      surface.setPointerCapture(event.pointerId);
      const point = pointOf(event);
      touches.set(event.pointerId, point);
      pressedAt = touches.size === 1 && event.button === 0 ? point : null;
      held = pressedAt && !pointer.tool && !event.shiftKey ? pointer.draggableAt(point) : null;
      pointer.drawOutline(pointer.tool && pressedAt ? [point] : null);
    },
    pointermove(event) {
      const [point, before] = [pointOf(event), touches.get(event.pointerId)];
      if (!before) return pointer.hover(point);
      if (pressedAt && Math.hypot(point[0] - pressedAt[0], point[1] - pressedAt[1]) < CLICK_SLACK) return;
      pressedAt = null;
      touches.set(event.pointerId, point);
      pointer.hover(null);
      const [dx, dy] = [point[0] - before[0], point[1] - before[1]];
      const other = [...touches].find(([id]) => id !== event.pointerId)?.[1];
      if (pointer.outline) pointer.drawOutline(OUTLINES[pointer.tool](pointer.outline, point));
      else if (held !== null) pointer.dragNode(held, dx, dy);
      else if (!other) drag(dx, dy, event.shiftKey || event.buttons > 1);
      else {
        const apart = ([x, y]) => Math.max(1, Math.hypot(x - other[0], y - other[1]));
        drag(dx / 2, dy / 2, true);
        viewer.move((camera, view) =>
          camera.zoomBy(apart(point) / apart(before), view, (point[0] + other[0]) / 2, (point[1] + other[1]) / 2),
        );
      }
    },
    pointerup(event) {
      if (pressedAt) pointer.click(pressedAt, event);
      else if (pointer.outline) pointer.finishOutline(event);
      handlers.pointercancel(event);
    },
    pointercancel(event) {
      touches.delete(event.pointerId);
      if (held !== null && !pressedAt) pointer.dropNode();
      pressedAt = held = null;
      pointer.drawOutline(null);
    },
    pointerleave: () => pointer.hover(null),
    contextmenu: (event) => event.preventDefault(),
    wheel(event) {
      event.preventDefault();
      const distance = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1); // Ctrl marks a trackpad's pinch
      viewer.move((camera, view) => camera.zoomBy(Math.exp(-0.0016 * distance), view, ...pointOf(event)));
    },
    keydown(event) {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const factor = { "+": 1.25, "=": 1.25, "-": 0.8 }[event.key];
      if (event.key in ARROWS) drag(20 * ARROWS[event.key][0], 20 * ARROWS[event.key][1], event.shiftKey);
      else if (factor) viewer.move((camera, view) => camera.zoomBy(factor, view));
      else if (event.key === "0" || event.key === "Home") viewer.move((camera) => camera.reset());
      else if (event.key === "Escape" && pointer.tool && !pointer.outline) pointer.useTool(null);
      else if (event.key === "Escape") viewer.selection.clear();
      else return;
      event.preventDefault();
    },
  };
  for (const [type, handler] of Object.entries(handlers)) {
    surface.addEventListener(type, (event) => viewer.geometry && handler(event), { passive: false });
  }
}
