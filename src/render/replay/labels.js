// The twin of layers/labels.cpp: each label on its body or else beside it, and over no other.
/* global cast, painting, WHITE, css, inks, isLight, X, Y, add, subtract, times, byAxis, around,
   range */
/* exported drawLabels, write */
"use strict";

const LABEL_SIZE = 12; // in pixels, however small the window
const OVERHANG = 3; // in pixels: how far a label that is on its body may reach beyond it
const MOST_ID_LABELS = 400; // among more bodies in view, only those with a `label` get one

function setFont(context, isBold) {
  context.font = `${isBold ? "bold " : ""}${LABEL_SIZE}px Helvetica, Arial, sans-serif`;
}

/** Centred on a point, and bold unless it has a halo. */
function write(context, text, [x, y], color, halo = null) {
  setFont(context, !halo);
  context.textAlign = "center";
  const baseline = y + painting.baseline * LABEL_SIZE;
  if (halo) {
    context.strokeStyle = css(halo);
    context.lineWidth = painting.haloWidth * LABEL_SIZE;
    context.strokeText(text, x, baseline);
  }
  context.fillStyle = css(color);
  context.fillText(text, x, baseline);
}

class Labeller {
  /** `bodyAt` says which body shows at a point. */
  constructor(context, camera, bodyAt) {
    Object.assign(this, { context, camera, bodyAt, taken: [] });
  }

  /** Its middle if it shows there, and otherwise the nearest point found at which it does. */
  visiblePoint(body, middle, half) {
    for (const share of [0, 0.3, 0.6, 0.85]) {
      for (const eighth of range(8)) {
        const way = around(X, Y, (eighth * Math.PI) / 4);
        const point = add(middle, times(share, byAxis(half, way)));
        if (this.bodyAt(point) === body) return point;
      }
    }
    return null;
  }

  /** The centre, the corners and the middles of the sides of a box. */
  static probes(center, half) {
    return range(9).map((i) => add(center, byAxis(half, [(i % 3) - 1, Math.floor(i / 3) - 1])));
  }

  isClear(center, half) {
    return Labeller.probes(center, half).every((point) => {
      const body = this.bodyAt(point);
      return this.camera.reaches(point) && (body === null || cast.bodies[body].isStatic);
    });
  }

  take(center, half) {
    const meets = (other) =>
      subtract(center, other.center).every((gap, i) => Math.abs(gap) < half[i] + other.half[i]);
    return !this.taken.some(meets) && this.taken.push({ center, half }) > 0;
  }

  /** Where the text goes and whether it lies within the body, or null if there is no room. */
  place(text, actor) {
    const [across, up] = [actor.span(X), actor.span(Y)];
    const middle = add(actor.center, times(actor.radius, [across.middle, -up.middle]));
    const body = times(actor.radius, [across.half, up.half]);
    const anchor = this.visiblePoint(actor.body, middle, body);
    if (!anchor) return null;

    setFont(this.context, true);
    const half = [this.context.measureText(text).width / 2 + 1, LABEL_SIZE / 2];
    const isBlank = !actor.model.picture && actor.model.shape.pips.length === 0;
    const isWithin = Labeller.probes(anchor, times(0.8, half))
      .every((point) => this.bodyAt(point) === actor.body);
    if (isBlank && half[0] <= Math.max(...body) + OVERHANG && this.take(anchor, half)) {
      return { at: anchor, isWithin };
    }
    const [x, y] = add(add(body, half), [2.5, 2.5]);
    const beside = [[0, -y], [0, y], [x, 0], [-x, 0]].map((side) => add(middle, side))
      .find((at) => this.isClear(at, half) && this.take(at, half));
    if (beside) return { at: beside, isWithin: false };
    return this.take(anchor, half) ? { at: anchor, isWithin: false } : null;
  }
}

/** Returns the boxes that they took. */
function drawLabels(context, camera, actors, bodyAt) {
  const { ink, halo } = inks();
  const labeller = new Labeller(context, camera, bodyAt);
  const shown = actors.filter((actor) => actor.isInView);
  const named = shown.filter(({ body }) => cast.bodies[body].label);
  const others = shown.length > MOST_ID_LABELS ? [] : shown;
  for (const actor of new Set([...named, ...others])) {
    const { label, id } = cast.bodies[actor.body];
    const found = labeller.place(label || id, actor);
    if (!found) continue;
    const inside = isLight(actor.color) ? painting.numberInk : WHITE;
    write(context, label || id, found.at, ...(found.isWithin ? [inside] : [ink, halo]));
  }
  return labeller.taken;
}
