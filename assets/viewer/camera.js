// An orthographic camera on a turntable, so that equal lengths look equal. Screen measures are CSS pixels.

const QUARTER = Math.PI / 2;
const AXIS_VIEWS = [
  [QUARTER, 0],
  [0, 0],
  [0, QUARTER],
];

export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

export class Camera {
  constructor(geometry) {
    this.geometry = geometry;
    // Screens are wide, so a network that is tall in z lies on its side; and it opens on its broad face.
    const sides = geometry.halfSides;
    this.shift = sides[2] > 1.2 * Math.max(sides[0], sides[1]) ? (sides[0] < sides[1] ? 1 : 2) : 0;
    const [x, y, z] = [0, 1, 2].map((axis) => sides[(axis + this.shift) % 3]);
    if (geometry.flat) this.home = AXIS_VIEWS[2];
    else if (z < 0.6 * Math.min(x, y)) this.home = [x >= y ? 0.25 : 1.3, 1.0];
    else this.home = [x < 0.8 * y ? 1.15 : 0.42, 0.35];
    [this.yaw, this.pitch] = this.home;
    this.homeSpan = this.#outline().span;
    this.reset();
  }

  /** The screen's right, its up, and the direction towards the eye, in the network's space. */
  get axes() {
    const [sinYaw, cosYaw, sinPitch, cosPitch] = [
      Math.sin(this.yaw),
      Math.cos(this.yaw),
      Math.sin(this.pitch),
      Math.cos(this.pitch),
    ];
    return [
      [cosYaw, sinYaw, 0],
      [-sinYaw * sinPitch, cosYaw * sinPitch, cosPitch],
      [sinYaw * cosPitch, -cosYaw * cosPitch, sinPitch],
    ].map((direction) => [0, 1, 2].map((axis) => direction[(axis + 3 - this.shift) % 3]));
  }

  get state() {
    const [x, y, z] = this.target;
    return { yaw: this.yaw, pitch: this.pitch, zoom: this.zoom, x, y, z };
  }

  set state({ yaw, pitch, zoom, x, y, z }) {
    Object.assign(this, { yaw, pitch, zoom: clamp(zoom, 0.02, 2000), target: [x, y, z], atHome: false });
  }

  reset(angles = this.home) {
    [this.yaw, this.pitch] = angles;
    this.#fit(this.#outline());
    this.atHome = angles === this.home;
  }

  /** Fill most of the picture with the nodes whose byte is set. */
  frame(focus) {
    this.#fit(this.#outline(this.geometry.sample(focus), 0.04, 0.02));
    this.zoom *= 0.8;
    this.atHome = false;
  }

  lookAlong(axis) {
    this.reset(AXIS_VIEWS[(axis + 3 - this.shift) % 3]);
  }

  /** How the network falls on a picture of this size, with `inset` pixels at the left kept for the legend. */
  view(width, height, inset) {
    const margin = clamp(0.06 * Math.min(width, height), 8, 34);
    const fit = Math.max(
      1,
      Math.min(((width - inset) / 2 - margin) / this.homeSpan[0], (height / 2 - margin) / this.homeSpan[1]),
    );
    const scale = fit * this.zoom;
    const axes = this.axes;
    const [right, up, toward] = axes;
    // The picture is centred unless that would put it under the legend.
    const centre = Math.max(width / 2, inset + margin + fit * this.homeSpan[0]);
    const origin = [centre - scale * dot(right, this.target), height / 2 + scale * dot(up, this.target)];
    const project = (point) => [
      origin[0] + scale * dot(right, point),
      origin[1] - scale * dot(up, point),
      dot(toward, point),
    ];
    const area = Math.PI * fit * fit * this.homeSpan[0] * this.homeSpan[1];
    return { width, height, fit, area, scale, zoom: this.zoom, axes, origin, centre, project, isDiagram: Boolean(this.geometry.diagram) };
  }

  orbit(dx, dy) {
    this.yaw = (this.yaw - dx * 0.008) % (2 * Math.PI);
    this.pitch = clamp(this.pitch + dy * 0.008, -QUARTER, QUARTER);
    this.atHome = false;
  }

  pan(dx, dy, view) {
    const [right, up] = this.axes;
    const scale = view.fit * this.zoom;
    this.centreOn(this.target.map((value, axis) => value + (dy * up[axis] - dx * right[axis]) / scale));
  }

  /** What lies under the point (x, y) stays there. */
  zoomBy(factor, view, x = view.centre, y = view.height / 2) {
    this.pan(view.centre - x, view.height / 2 - y, view);
    this.zoom = clamp(this.zoom * factor, 0.02, 2000);
    this.pan(x - view.centre, y - view.height / 2, view);
  }

  centreOn(point) {
    this.target = point;
    this.atHome = false;
  }

  #fit({ span, middle }) {
    this.target = middle;
    this.zoom = Math.min(this.homeSpan[0] / span[0], this.homeSpan[1] / span[1]);
  }

  /** Half the width and height of some points from this side, and their middle. `spare` of them may stick out. */
  #outline(points = this.geometry.sample(), least = 0.25, spare = 0) {
    const { axes } = this;
    const ends = axes.map((axis) => {
      const along = Float64Array.from(points, (point) => dot(axis, point)).sort();
      const skipped = Math.floor(spare * along.length);
      return [along[skipped] ?? 0, along.at(-1 - skipped) ?? 0];
    });
    return {
      span: ends.map(([low, high]) => Math.max(least, (high - low) / 2)),
      middle: [0, 1, 2].map((axis) =>
        ends.reduce((total, [low, high], i) => total + (axes[i][axis] * (low + high)) / 2, 0),
      ),
    };
  }
}
