// The twin of bodies/painter.cpp, which explains the geometry: it paints the same looks with the
// same numbers on a canvas. A test compares the pixels of the two.
/* global run, X, Y, Z, add, subtract, times, byAxis, dot, cross, norm, unit, apply, transpose,
   multiply, toMatrix, around, onPage, clamp */
/* exported BodyPainter, css, loadImage, project, stage */
"use strict";

const { stage, painting } = run;
const WHITE = [255, 255, 255];
const BLACK = [0, 0, 0];

const css = ([red, green, blue, opacity], fade = 1) =>
  `rgba(${red}, ${green}, ${blue}, ${opacity * fade})`;

const mix = (from, to, share) =>
  from.map((level, i) => (i < 3 ? Math.round(level + share * (to[i] - level)) : level));

function lit(color, cosine) {
  const excess = Math.max(cosine, 0) - painting.neutral;
  return excess < 0
    ? mix(color, BLACK, (-excess / painting.neutral) * painting.darkest)
    : mix(color, WHITE, (excess / (1 - painting.neutral)) * painting.brightest);
}

function project(point) {
  const middle = times(0.5, add(...stage.window));
  return add(middle, times(stage.scale, onPage(apply(stage.view, subtract(point, stage.focus)))));
}

function polygon(points, path = new Path2D()) {
  points.forEach((point, i) => (i === 0 ? path.moveTo(...point) : path.lineTo(...point)));
  path.closePath();
  return path;
}

/** Resolves to the image, or to null if it cannot be decoded. */
function loadImage(address) {
  const image = new Image();
  image.src = address;
  return image.decode().then(() => image, () => null);
}

class BodyPainter {
  /** `images` are those of the run, loaded. */
  constructor(context, look, state, images) {
    const { pocket } = state.condition;
    const size = pocket ? painting.droppedSize : 1;
    this.context = context;
    this.look = look;
    this.image = images[look.image];
    this.hasDropped = Boolean(pocket);
    this.position = pocket || state.position;
    this.turn = multiply(stage.view, toMatrix(state.orientation));
    this.axes = transpose(this.turn);
    this.center = project(this.position);
    this.scale = size * stage.scale;
    this.radius = size * Math.max(stage.scale * look.radius, painting.leastRadius);
  }

  farthest(direction) {
    const local = apply(this.axes, direction);
    let best = null;
    for (const [center, radii] of this.look.lobes) {
      const isPoint = !radii.some(Boolean);
      const point = isPoint ? center : add(center, byAxis(radii, unit(byAxis(radii, local))));
      if (!best || dot(point, local) > dot(best, local)) best = point;
    }
    return apply(this.turn, best);
  }

  reach(direction) {
    return this.scale * dot(direction, this.farthest(direction));
  }

  place(seen) {
    return add(this.center, times(this.scale, onPage(seen)));
  }

  trace(curve, from, to) {
    const widestStep = 0.4;
    const longestChord = 0.9 * Math.sqrt(this.radius);
    const points = [curve(from)];
    for (let angle = from, step = widestStep; angle < to;) {
      const point = curve(Math.min(angle + step, to));
      const chord = norm(subtract(point, points[points.length - 1]));
      if (chord > longestChord && step > widestStep / 128) {
        step /= 2;
      } else {
        points.push(point);
        angle += step;
        step = Math.min(2 * step, widestStep);
      }
    }
    return points;
  }

  outline() {
    if (this.look.finish !== "ball" && this.radius > 2 * painting.leastRadius) {
      return polygon(this.trace((a) => this.place(this.farthest(around(X, Y, a))), 0, 2 * Math.PI));
    }
    const path = new Path2D();
    path.arc(...this.center, this.radius, 0, 2 * Math.PI);
    return path;
  }

  cap(axis, cosine) {
    const lean = Math.max(Math.hypot(axis[0], axis[1]), Number.EPSILON);
    const e = lean > Number.EPSILON ? [axis[0] / lean, axis[1] / lean, 0] : X;
    const f = cross(Z, e);
    const u = cross(axis, f);
    const r = Math.sqrt(1 - cosine * cosine);
    const arc = (limit, normalAt) => {
      const half = Math.acos(clamp(limit, -1, 1));
      return half > 0 ? this.trace((a) => this.place(this.farthest(normalAt(a))), -half, half) : [];
    };
    const rim = (a) => add(times(cosine, axis), times(r, around(u, f, a)));
    const horizon = (b) => around(e, times(-1, f), b);
    return polygon([...arc((-cosine * axis[2]) / (r * lean), rim), ...arc(cosine / lean, horizon)]);
  }

  fill(path, color) {
    this.context.fillStyle = css(color);
    this.context.fill(path);
  }

  edge(path) {
    this.context.strokeStyle = css(mix(this.look.color, BLACK, painting.edgeDarkness));
    this.context.lineWidth = Math.min(this.radius / 14, 1);
    this.context.stroke(path);
  }

  paint() {
    const { finish, color } = this.look;
    if (this.radius <= 2 * painting.leastRadius) {
      this.fill(this.outline(), color);
    } else if (finish === "ball") {
      this.paintBall();
    } else {
      if (finish === "smooth") this.paintBands();
      this.paintFacets();
      this.paintImage();
      if (finish === "smooth") this.edge(this.outline());
    }
    if (this.hasDropped) this.fill(this.outline(), painting.droppedShade);
  }

  paintBall() {
    const outline = this.outline();
    this.fill(outline, this.look.color);
    for (const [axis, cosine, color] of this.look.patches) {
      this.fill(this.cap(apply(this.turn, axis), cosine), color);
    }
    this.paintNumber();
    this.paintImage();
    if (!this.image) {
      const focus = add(this.center, times(this.radius, painting.glossFocus));
      const gloss = this.context.createRadialGradient(...focus, 0, ...this.center, this.radius);
      for (const [offset, color] of painting.gloss) gloss.addColorStop(offset, css(color));
      this.context.fillStyle = gloss;
      this.context.fill(outline);
    }
    this.edge(outline);
  }

  paintNumber() {
    const { number } = this.look;
    const [x, y, z] = this.axes;
    if (!number || Math.abs(z[2]) <= 0.45) return;
    const side = Math.sign(z[2]);
    const at = add(this.center, times(0.9 * side * this.radius, onPage(z)));
    this.context.save();
    this.context.transform(...onPage(x), ...onPage(times(-side, y)), ...at);
    const size = this.radius * (number.length === 1 ? 0.95 : 0.8);
    this.write(number, [0, 0], size, painting.numberInk);
    this.context.restore();
  }

  paintBands() {
    const { color } = this.look;
    const bands = Math.floor(clamp(this.radius / 1.5, 6, 40));
    this.fill(this.outline(), lit(color, 0));
    for (let band = 1; band < bands; band += 1) {
      this.fill(this.cap(painting.light, band / bands), lit(color, (band + 0.5) / bands));
    }
  }

  paintFacets() {
    const { finish, color, facets } = this.look;
    for (const [ownNormal, corners] of facets) {
      const normal = apply(this.turn, ownNormal);
      if (finish !== "flat" && normal[2] <= 0) continue;
      const path = polygon(corners.map((corner) => this.place(apply(this.turn, corner))));
      this.fill(path, finish === "flat" ? color : lit(color, dot(normal, painting.light)));
      this.edge(path);
    }
  }

  /** The middle of the body and its half width along a direction, both as offsets on the page. */
  span(direction) {
    const [ahead, behind] = [this.reach(direction), this.reach(times(-1, direction))];
    return [ahead - behind, ahead + behind].map((length) => times(length / 2, onPage(direction)));
  }

  paintImage() {
    if (!this.image) return;
    const right = Math.abs(this.turn[2][2]) > 1 - 1e-6 ? this.axes[0] : X;
    const [[shiftX, halfX], [shiftY, halfY]] = [this.span(right), this.span(cross(right, Z))];
    this.context.save();
    this.context.clip(this.outline());
    this.context.transform(...halfX, ...halfY, ...add(this.center, add(shiftX, shiftY)));
    this.context.drawImage(this.image, -1, -1, 2, 2);
    this.context.restore();
  }

  addShadow(shadows, { point, normal, sun }) {
    const seenSun = apply(stage.view, sun);
    const u = unit(cross(seenSun, Math.abs(seenSun[0]) < 0.5 ? X : Y));
    const v = cross(seenSun, u);
    const toWorld = transpose(stage.view);
    const shadow = (angle) => {
      const rim = add(this.position, apply(toWorld, this.farthest(around(u, v, angle))));
      const height = dot(subtract(rim, point), normal);
      return project(subtract(rim, times(height / dot(sun, normal), sun)));
    };
    polygon(this.trace(shadow, 0, 2 * Math.PI), shadows);
  }

  /** Bold, unless it has a halo. */
  write(text, [x, y], size, color, halo = null) {
    const { context } = this;
    context.font = `${halo ? "" : "bold "}${size}px Helvetica, Arial, sans-serif`;
    context.textAlign = "center";
    if (halo) {
      context.strokeStyle = css(halo);
      context.lineWidth = painting.haloWidth * size;
      context.strokeText(text, x, y + painting.baseline * size);
    }
    context.fillStyle = css(color);
    context.fillText(text, x, y + painting.baseline * size);
  }

  paintLabel(text, width) {
    const [[shiftX], [shiftY, halfY]] = [this.span(X), this.span(Y)];
    const middle = add(this.center, add(shiftX, shiftY));
    const halfWidth = (_, i) => norm(this.span(around(X, Y, (i * Math.PI) / 12))[1]);
    const room = 1.6 * Math.min(...Array.from({ length: 12 }, halfWidth));
    const size = Math.min(room / Math.max(width, 1.2), 1.3 * painting.labelSize);
    if (!this.look.number && !this.image && size >= 0.8 * painting.labelSize) {
      this.write(text, middle, size, this.look.isLight ? painting.numberInk : [...WHITE, 1]);
    } else {
      const above = add(middle, add(halfY, [0, -0.75 * painting.labelSize]));
      this.write(text, above, painting.labelSize, stage.ink, stage.halo);
    }
  }
}
