// A parallel projection that the viewer can move. Lengths on the screen are in CSS pixels.
/* global run, stage, X, add, subtract, times, dot, apply, transpose, multiply, toMatrix,
   rotationBy, clamp */
/* exported Camera */
"use strict";

const ZOOM_LIMITS = [1 / 16, 4096];

class Camera {
  constructor() {
    this.fit(stage.size);
    this.reset();
  }

  reset() {
    this.view = stage.view;
    this.focus = stage.focus;
    this.zoom = 1;
    this.followed = null; // where the body that it follows was last
  }

  /** At first it shows what a picture would, as large as fits this size. */
  fit(size) {
    this.size = size;
    this.fitted = stage.scale * Math.min(size[0] / stage.size[0], size[1] / stage.size[1]);
  }

  get scale() {
    return this.fitted * this.zoom;
  }

  get towardViewer() {
    return this.view[2];
  }

  /** [x, y, how far it stands out towards the viewer] */
  project(point) {
    const { view, focus, scale, size } = this;
    const offset = [point[0] - focus[0], point[1] - focus[1], point[2] - focus[2]];
    const seen = apply(view, offset);
    return [size[0] / 2 + scale * seen[0], size[1] / 2 - scale * seen[1], scale * seen[2]];
  }

  reaches([x, y], radius = 0) {
    return x > -radius && y > -radius && x < this.size[0] + radius && y < this.size[1] + radius;
  }

  /** Moves the scene across the screen. */
  pan([x, y]) {
    this.focus = add(this.focus, apply(transpose(this.view), times(1 / this.scale, [-x, y, 0])));
  }

  /** What is at `pivot` stays there. */
  magnify(factor, pivot = times(0.5, this.size)) {
    const offset = subtract(pivot, times(0.5, this.size));
    this.pan(times(-1, offset));
    this.zoom = clamp(this.zoom * factor, ...ZOOM_LIMITS);
    this.pan(offset);
  }

  /** Turns the scene about the vertical and tilts it, by radians. A table is seen from above. */
  orbit([turn, tilt]) {
    const elevation = Math.atan2(dot(this.view[2], stage.up), dot(this.view[1], stage.up));
    const lowest = Math.min(run.isOnTable ? 0 : -Math.PI / 2, elevation);
    const raised = clamp(elevation + tilt, lowest, Math.max(Math.PI / 2, elevation)) - elevation;
    const about = (axis, angle) => toMatrix(rotationBy(times(angle, axis)));
    this.view = multiply(about(X, raised), multiply(this.view, about(stage.up, turn)));
  }

  /** Centres on a place, and from then on moves as it does. Null lets go. */
  follow(position) {
    if (position) this.focus = add(position, subtract(this.focus, this.followed || this.focus));
    this.followed = position;
  }
}
