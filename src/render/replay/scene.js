// Shows one frame of the run.
/* global run, stage, stateOf, countUpTo, BodyPainter, css, project, loadImage, add, subtract,
   times, norm, unit, apply, onPage, around, cross, Z */
/* exported SceneView, fitCanvas */
"use strict";

const TRAIL_SECONDS = 2.5; // of playing at the first speed
const FLASH_SECONDS = 0.35;
const TRAIL_SHADES = 6;
const LONGEST_VECTOR = 60; // in page units
const FLASH_COLOR = [255, 214, 64, 1];
const SELECTION_COLOR = [255, 45, 120, 1];

/** Gives a canvas a pixel for each of the screen's, clears it, and returns its context. */
function fitCanvas(canvas) {
  const ratio = window.devicePixelRatio;
  canvas.width = Math.round(canvas.clientWidth * ratio);
  canvas.height = Math.round(canvas.clientHeight * ratio);
  const context = canvas.getContext("2d");
  context.scale(ratio, ratio);
  return context;
}

function hitsBetween(body, after, until) {
  const hits = run.hitsOf[body];
  return hits.slice(countUpTo(hits, after), countUpTo(hits, until));
}

/** A body's places from one time to a frame: those of the frames, and the corners between them. */
function trailOf(body, since, frameIndex) {
  const first = Math.max(countUpTo(run.frames, since) - 1, 0);
  const frames = run.frames.slice(first, frameIndex + 1);
  const corners = hitsBetween(body, frames[0].time, run.frames[frameIndex].time);
  const places = frames
    .filter((frame, i) => i === 0 || frame.states[body] !== frames[i - 1].states[body])
    .map((frame) => ({ time: frame.time, position: frame.states[body].slice(1, 4) }));
  return [...corners, ...places].sort((a, b) => a.time - b.time);
}

const wrapsBetween = (a, b) =>
  run.period.some((period, axis) => period > 0 && Math.abs(a[axis] - b[axis]) > period / 2);

/** From 0 to 1: the impulse that a body has lately taken, as a share of the run's hardest. */
function glowOf(body, frameIndex) {
  const { time } = run.frames[frameIndex];
  const sinceLastFrame = time - run.frames[Math.max(frameIndex - 1, 0)].time;
  const fading = Math.max(FLASH_SECONDS * run.speed, 1.5 * sinceLastFrame);
  const impulse = hitsBetween(body, time - fading, time)
    .reduce((sum, hit) => sum + hit.impulse * (1 - (time - hit.time) / fading), 0);
  return impulse > 0 ? Math.min(impulse / run.hardest, 1) : 0;
}

class SceneView {
  constructor(canvas) {
    this.canvas = canvas;
    this.painters = [];
    this.order = [];
  }

  async load() {
    [this.behind, this.inFront, ...this.images] = await Promise.all(
      [stage.behind, stage.inFront, ...run.images].map(loadImage));
  }

  /** The page is centred in the canvas, as large as fits. */
  layout() {
    const room = [this.canvas.clientWidth, this.canvas.clientHeight];
    const zoom = Math.min(room[0] / stage.size[0], room[1] / stage.size[1]);
    return { zoom, corner: times(0.5, subtract(room, times(zoom, stage.size))).map(Math.round) };
  }

  /** `shown` has a flag for labels, vectors, trails and flashes. */
  draw(frameIndex, shown, selected) {
    const frame = run.frames[frameIndex];
    const context = fitCanvas(this.canvas);
    const { zoom, corner } = this.layout();
    context.transform(zoom, 0, 0, zoom, ...corner);
    context.lineCap = "round";
    context.lineJoin = "round";
    context.drawImage(this.behind, 0, 0, ...stage.size);
    context.rect(...stage.window[0], ...subtract(stage.window[1], stage.window[0]));
    context.clip();

    this.context = context;
    this.order = frame.order;
    this.painters = run.bodies.map(({ look }, body) =>
      new BodyPainter(context, run.looks[look], stateOf(frame, body), this.images));
    if (stage.floor) this.drawShadows();
    if (shown.trails) this.drawTrails(frameIndex);
    for (const body of frame.order) {
      this.painters[body].paint();
      if (shown.flashes) this.drawGlow(this.painters[body], glowOf(body, frameIndex));
    }
    context.drawImage(this.inFront, 0, 0, ...stage.size);
    for (const body of shown.vectors ? frame.order : []) {
      this.drawVector(this.painters[body], stateOf(frame, body));
    }
    if (shown.labels) this.drawLabels();
    if (selected !== null) this.stroke(this.painters[selected].outline(), css(SELECTION_COLOR), 2);
  }

  stroke(path, style, width) {
    this.context.strokeStyle = style;
    this.context.lineWidth = width;
    this.context.stroke(path);
  }

  drawShadows() {
    const shadows = new Path2D();
    for (const painter of this.painters) {
      if (!painter.hasDropped) painter.addShadow(shadows, stage.floor);
    }
    this.context.fillStyle = css(stage.floor.shade);
    this.context.fill(shadows);
  }

  /** Trails fade with age, in a few steps. */
  drawTrails(frameIndex) {
    const { time } = run.frames[frameIndex];
    const span = TRAIL_SECONDS * run.speed;
    for (const body of run.traced.length > 0 ? run.traced : run.bodies.keys()) {
      const trail = trailOf(body, time - span, frameIndex);
      const shades = Array.from({ length: TRAIL_SHADES }, () => []);
      for (let i = 1; i < trail.length; i += 1) {
        const [from, to] = [trail[i - 1].position, trail[i].position];
        const age = (time - trail[i].time) / span;
        const shade = Math.min(Math.floor(age * TRAIL_SHADES), TRAIL_SHADES - 1);
        if (!wrapsBetween(from, to)) shades[shade].push([project(from), project(to)]);
      }
      shades.forEach((pieces, shade) => {
        if (pieces.length === 0) return;
        const path = new Path2D();
        for (const [from, to] of pieces) {
          path.moveTo(...from);
          path.lineTo(...to);
        }
        const fade = 0.8 * (1 - shade / TRAIL_SHADES);
        this.stroke(path, css(this.painters[body].look.pathColor, fade), 1.3);
      });
    }
  }

  drawGlow(painter, glow) {
    if (glow === 0) return;
    const outline = painter.outline();
    const width = 1 + 0.5 * Math.min(painter.radius, 14) * glow;
    this.stroke(outline, css(FLASH_COLOR, 0.8 * glow), width);
    this.context.fillStyle = css(FLASH_COLOR, 0.7 * glow);
    this.context.fill(outline);
  }

  drawVector(painter, { velocity }) {
    const [x, y] = apply(stage.view, velocity);
    const length = (LONGEST_VECTOR * Math.hypot(x, y)) / run.fastest;
    if (!(length > 0.5)) return;
    const heading = unit([x, y, 0]);
    const along = onPage(heading);
    const toTangent = (angle) =>
      painter.reach(around(heading, cross(Z, heading), angle)) / Math.cos(angle);
    const toEdge = Math.min(...[-1.4, -1, -0.5, 0, 0.5, 1, 1.4].map(toTangent));
    const tail = add(painter.center, times(Math.max(toEdge, 0), along));
    const tip = add(tail, times(length, along));
    const head = times(Math.min(5, length), along);
    const barb = times(0.5, [-head[1], head[0]]);
    const path = new Path2D();
    for (const end of [tail, add(subtract(tip, head), barb), subtract(subtract(tip, head), barb)]) {
      path.moveTo(...tip);
      path.lineTo(...end);
    }
    this.stroke(path, css(stage.ink), 1.3);
  }

  drawLabels() {
    run.bodies.forEach(({ label, labelWidth }, body) =>
      this.painters[body].paintLabel(label, labelWidth));
  }

  /** The foremost body at a point of the canvas, else the nearest within a fingertip, or null. */
  bodyAt(offset) {
    const { zoom, corner } = this.layout();
    const point = times(1 / zoom, subtract(offset, corner));
    const gap = (body) => norm(subtract(this.painters[body].center, point));
    this.context.resetTransform();
    const under = this.order.filter((body) => gap(body) < this.painters[body].radius
      && this.context.isPointInPath(this.painters[body].outline(), ...point));
    const near = this.order.filter((body) => gap(body) < 10 / zoom).sort((a, b) => gap(a) - gap(b));
    return [...under.reverse(), ...near, null][0];
  }
}
