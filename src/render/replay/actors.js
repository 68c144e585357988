// A body at one time, as the camera sees it.
/* global stage, cast, painting, models, farthest, speedColor, X, Y, Z, UNTURNED, add, subtract,
   times, dot, cross, norm, apply, transpose, multiply, toMatrix, rotationBy, around, onPage,
   range */
/* exported Actor, centerOfMass, poseOfDrive */
"use strict";

/** How a drive of model/drive.hpp has turned and moved what it carries. It may be null. */
function poseOfDrive(drive, time) {
  if (!drive) return { orientation: UNTURNED, turn: (vector) => vector, place: (point) => point };
  const { velocity, spin, center, amplitude, rate, phase } = drive;
  const t = time - stage.epoch;
  const orientation = rotationBy(times(t, spin));
  const matrix = toMatrix(orientation);
  const swing = Math.sin(rate * t + phase) - Math.sin(phase);
  const moved = add(center, add(times(t, velocity), times(swing, amplitude)));
  return {
    orientation,
    turn: (vector) => apply(matrix, vector),
    place: (point) => add(moved, apply(matrix, subtract(point, center))),
  };
}

/** Of a body at a position and an orientation. */
function centerOfMass(body, { position, orientation }) {
  const { center } = cast.bodies[body];
  return center.some(Boolean) ? add(position, apply(toMatrix(orientation), center)) : position;
}

class Actor {
  constructor(body, state, time, camera, bySpeed) {
    const { look, isStatic } = cast.bodies[body];
    const { place, size = 1, drive } = state.condition;
    this.body = body;
    this.state = state;
    this.camera = camera;
    this.look = cast.looks[look];
    this.model = models[this.look.model];
    this.orientation = state.orientation;
    this.hasDropped = Boolean(place);
    this.position = place ? poseOfDrive(drive, time).place(place) : state.position;
    this.spot = camera.project(this.position);
    this.radius = Math.max(size * camera.scale * this.look.radius, painting.leastRadius);
    const isTinted = bySpeed && !isStatic;
    this.color = isTinted ? speedColor(norm(state.velocity)) : this.look.color;
    this.hasImage = Boolean(this.model.picture) && !this.model.number && !isTinted;
    this.glow = 0;
  }

  get center() {
    return this.spot.slice(0, 2);
  }

  get isInView() {
    return this.camera.reaches(this.spot, this.radius);
  }

  /** From the body's axes to the view's. */
  get turn() {
    this.knownTurn = this.knownTurn || multiply(this.camera.view, toMatrix(this.orientation));
    return this.knownTurn;
  }

  /** Its farthest point along a direction, both in the view's axes, in radii. */
  farthest(direction) {
    if (this.model.isBall) return direction;
    const local = apply(transpose(this.turn), direction);
    return apply(this.turn, farthest(this.model.shape.lobes, local));
  }

  /** Along a direction, in radii: where its middle is, and half its width. */
  span(direction) {
    const [ahead, behind] = [direction, times(-1, direction)]
      .map((way) => dot(direction, this.farthest(way)));
    return { middle: (ahead + behind) / 2, half: (ahead - behind) / 2 };
  }

  /** What takes [x, y, 1] in the view's axes to each coordinate of its image, from -1 to 1. An
      image turns with a body that turns in the plane of the page, and otherwise stays upright. */
  imageAxes() {
    const right = Math.abs(this.turn[2][2]) > 1 - 1e-6 ? transpose(this.turn)[0] : X;
    return [right, cross(right, Z)].flatMap((axis) => {
      const { middle, half } = this.span(axis);
      return times(1 / half, [axis[0], axis[1], -middle]);
    });
  }

  /** That of its convex hull. */
  outline() {
    const sides = 72;
    const path = new Path2D();
    if (this.model.isBall) path.arc(...this.center, this.radius, 0, 2 * Math.PI);
    for (const i of this.model.isBall ? [] : range(sides)) {
      const rim = this.farthest(around(X, Y, (2 * Math.PI * i) / sides));
      path.lineTo(...add(this.center, times(this.radius, onPage(rim))));
    }
    path.closePath();
    return path;
  }
}
