// Shows the run at one time.
/* global run, cast, countUpTo, films, Camera, Actor, Painter, Sketcher, edgesOf, drawProps,
   beltLines, glassAt, floorAt, stroke, ring, trailLines, glowOf, drawVectors, drawForces,
   drawSecondRun, drawLabels, LEGEND_HEIGHT, drawLegend, drawAxes, scaleEntry, speedEntry,
   FLASH_COLOR, inks, fitCanvas, subtract, norm */
/* exported SceneView */
"use strict";

const SELECTION_COLOR = [255, 45, 120, 1];
const FINGERTIP = 22; // in pixels: how far a tap may miss a body

class SceneView {
  constructor(canvas) {
    this.canvas = canvas;
    this.camera = new Camera();
    this.painter = Painter.create() || new Sketcher();
    this.actors = [];
  }

  get isSketch() {
    return this.painter instanceof Sketcher;
  }

  aim(time, followed) {
    const { camera, canvas } = this;
    camera.fit([Math.max(canvas.clientWidth, 1), Math.max(canvas.clientHeight - LEGEND_HEIGHT, 1)]);
    const state = followed !== null && films.first.stateAt(followed, time);
    camera.follow(state ? new Actor(followed, state, time, camera, false).position : null);
  }

  /** `shown` has a flag for each checkbox. `selected` is a body, and `event` one of the run's. */
  draw(time, shown, selected, event) {
    const { camera } = this;
    if (this.painter.isLost) this.painter = Painter.create() || new Sketcher();
    this.aim(time, shown.follow ? selected : null);
    this.actors = [];
    for (const body of cast.bodies.keys()) {
      const state = films.first.stateAt(body, time);
      if (state) this.actors.push(new Actor(body, state, time, camera, shown.speeds));
    }
    for (const actor of shown.flashes ? this.actors : []) actor.glow = glowOf(actor.body, time);

    const context = fitCanvas(this.canvas);
    const trails = shown.trails ? trailLines(camera, time, shown.speeds, selected) : [];
    drawProps(context, camera, time, false);
    this.painter.paint(context, camera, {
      actors: this.actors,
      floor: floorAt(camera, time),
      lines: trails.concat(beltLines(camera, time)),
      glass: glassAt(camera, time),
    });
    drawProps(context, camera, time, true);
    const entries = this.drawLayers(context, time, shown);
    this.drawMarks(context, selected, event);
    this.labels = shown.labels
      ? drawLabels(context, camera, this.actors, (point) => this.painter.bodyAt(point)) : [];

    const isPlan = run.dimensions === 2 || camera.towardViewer[2] === 1;
    if (run.shown.scale && !isPlan) drawAxes(context, camera);
    const scale = run.shown.scale && scaleEntry(camera);
    drawLegend(context, camera.size, [scale, ...(run.shown.legend ? entries : [])].filter(Boolean));
  }

  /** Returns their entries for the legend. */
  drawLayers(context, time, shown) {
    const { camera, actors } = this;
    const { contacts } = run.frames[countUpTo(run.frames, time) - 1];
    return [
      shown.speeds && speedEntry(),
      shown.forces
        && drawForces(context, camera, new Map(actors.map((each) => [each.body, each])), contacts),
      shown.second && drawSecondRun(context, camera, time, shown.trails),
      shown.vectors && drawVectors(context, camera, actors),
    ];
  }

  drawMarks(context, selected, event) {
    const actor = this.actors.find(({ body }) => body === selected);
    if (actor) {
      const isFlat = actor.model.shape.finish === "flat";
      stroke(context, isFlat ? edgesOf(actor, this.camera) : actor.outline(), SELECTION_COLOR, 2);
    }
    if (!event || !event.point) return;
    const path = ring(this.camera.project(event.point), 9);
    stroke(context, path, inks().ink, 3.5);
    stroke(context, path, FLASH_COLOR, 2);
  }

  /** The body that shows at a point, or null; but a small one within a fingertip comes first. */
  bodyAt(point) {
    const gap = (actor) => norm(subtract(point, actor.spot));
    const under = this.painter.bodyAt(point);
    const isSmall = (actor) => actor.radius < FINGERTIP;
    if (this.actors.some((actor) => actor.body === under && isSmall(actor))) return under;
    const [near] = this.actors
      .filter((actor) => isSmall(actor) && gap(actor) < FINGERTIP)
      .filter((actor) => under === null || this.painter.bodyAt(actor.spot) === actor.body)
      .sort((a, b) => gap(a) - gap(b));
    return near ? near.body : under;
  }
}
