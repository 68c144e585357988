// What can be laid over the scene: trails, flashes, vectors, forces and a second run.
/* global run, stage, cast, painting, countUpTo, rounded, withUnit, films, shortest, Actor, edgesOf,
   css, faded, themed, inks, speedColor, Z, add, subtract, times, dot, cross, norm, unit, apply,
   around, onPage, clamp, largest, roundBelow, cssVariable, centerOfMass */
/* exported stroke, ring, trailLines, glowOf, drawVectors, drawForces, drawSecondRun, arrow */
"use strict";

const TRAIL_SECONDS = 2.5; // of playing at the first speed
const TRAIL_PIECES = 60; // at least, so that a parabola looks like one
const MOST_TRAILS = 1000;
const FLASH_SECONDS = 0.35;
const ARROW_HEAD = 8; // in pixels, as are the next two
const LONGEST_SHAFT = 60;
const DIVERGENCE_RINGS = [6, 12];

function stroke(context, path, color, width, dashes = []) {
  context.strokeStyle = css(color);
  context.lineWidth = width;
  context.setLineDash(dashes);
  context.stroke(path);
  context.setLineDash([]);
}

function ring([x, y], radius) {
  const path = new Path2D();
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}

function addLine(path, [fromX, fromY], [toX, toY]) {
  path.moveTo(fromX, fromY);
  path.lineTo(toX, toY);
}

/** `along` is a unit vector on the page. */
function arrow(tail, along, length, path = new Path2D()) {
  const tip = add(tail, times(length, along));
  const neck = subtract(tip, times(0.75 * ARROW_HEAD, along));
  const barb = times(0.4 * ARROW_HEAD, [-along[1], along[0]]);
  for (const end of [tail, add(neck, barb), subtract(neck, barb)]) addLine(path, tip, end);
  return path;
}

/** Calls visit(from, to, speed, age from 0 to 1) along a body's trail, save where it wraps. */
function visitTrail(film, body, time, visit) {
  const span = TRAIL_SECONDS * run.speed;
  for (const [from, to] of film.stretches(body, time - span, time, span / TRAIL_PIECES)) {
    const wraps = stage.period.some((period, axis) =>
      period > 0 && Math.abs(to.position[axis] - from.position[axis]) > period / 2);
    const ends = [centerOfMass(body, from), centerOfMass(body, to)];
    if (!wraps) visit(...ends, norm(from.velocity), (time - to.time) / span);
  }
}

/** Those of `--paths`, or an even sample of the bodies that move; and the chosen one. */
function trailedBodies(selected) {
  const movers = [...cast.bodies.keys()].filter((body) => !cast.bodies[body].isStatic);
  const stride = Math.ceil(movers.length / MOST_TRAILS);
  const bodies = run.traced.length > 0 ? run.traced : movers.filter((_, i) => i % stride === 0);
  return new Set(selected === null ? bodies : [...bodies, selected]);
}

/** Lines for the painter, which fade with age. In 2D they lie under the bodies. */
function trailLines(camera, time, bySpeed, selected) {
  const lines = [];
  const spot = (position) => {
    const [x, y, depth] = camera.project(position);
    return [x, y, run.dimensions === 2 ? -1 : depth];
  };
  for (const body of trailedBodies(selected)) {
    const own = themed(cast.looks[cast.bodies[body].look].pathColor);
    visitTrail(films.first, body, time, (from, to, speed, age) => {
      const color = faded(bySpeed ? speedColor(speed) : own, 0.85 * (1 - age));
      lines.push({ from: spot(from), to: spot(to), width: 1.5, color });
    });
  }
  return lines;
}

/** From 0 to 1: the impulse that a body has lately taken, as a share of the run's hardest. At the
    end there is none, since it could never fade. Static bodies, like walls, have none. */
function glowOf(body, time) {
  const events = run.eventsOf[body];
  if (events.length === 0 || cast.bodies[body].isStatic) return 0;
  const fading = Math.max(FLASH_SECONDS * run.speed, (run.end - run.start) / run.frames.length);
  const impulse = events.slice(countUpTo(events, time - fading), countUpTo(events, time))
    .reduce((sum, event) => sum + event.impulse * (1 - (time - event.time) / fading), 0);
  return impulse > 0 && time < run.end ? Math.min(impulse / run.hardest, 1) : 0;
}

// Each of the next three returns its entry for the legend, or null.

/** The scale follows the fastest body in view, in round steps. Every arrow has a whole head. */
function drawVectors(context, camera, actors) {
  const seen = ({ state }) => [...apply(camera.view, state.velocity).slice(0, 2), 0];
  const movers = actors.filter((actor) => actor.isInView && norm(seen(actor)) > 0);
  if (movers.length === 0) return null;
  const reference = roundBelow(largest(movers, (actor) => norm(seen(actor))));
  const lengthOf = (speed) => ARROW_HEAD + (LONGEST_SHAFT * speed) / (2.5 * reference);
  const path = new Path2D();
  for (const actor of movers.filter((each) => norm(seen(each)) > reference / 1000)) {
    const heading = unit(seen(actor));
    const toTangent = (angle) => {
      const normal = around(heading, cross(Z, heading), angle);
      return dot(normal, actor.farthest(normal)) / Math.cos(angle);
    };
    const toEdge = Math.max(Math.min(...[-1.4, -1, -0.5, 0, 0.5, 1, 1.4].map(toTangent)), 0);
    const tail = add(actor.center, times(actor.radius * toEdge, onPage(heading)));
    arrow(tail, onPage(heading), lengthOf(norm(seen(actor))), path);
  }
  stroke(context, path, inks().ink, 1.4);
  return { arrow: lengthOf(reference), text: withUnit(rounded(reference), "m/s") };
}

/** The twin of layers/forces.cpp. Lines of about one width are drawn together. */
function drawForces(context, camera, actorOf, contacts) {
  Object.assign(context, { fillStyle: cssVariable("--paper"), globalAlpha: painting.forceVeil });
  context.fillRect(0, 0, ...camera.size);
  context.globalAlpha = 1;
  if (contacts.length === 0) return { text: "no lasting contact" };
  const [thinnest, most] = painting.forceWidths;
  const strongest = largest(contacts, (contact) => contact[2]);
  const radii = [...actorOf.values()].map((actor) => actor.radius).sort((a, b) => a - b);
  const widest = clamp(radii[radii.length >> 1] || 0, 2, most);
  const paths = new Map();
  for (const [a, b, force, ...offset] of contacts.filter(([body]) => actorOf.has(body))) {
    const width = Math.max(Math.round((4 * widest * force) / strongest) / 4, thinnest);
    if (!paths.has(width)) paths.set(width, new Path2D());
    const point = add(actorOf.get(a).position, offset);
    for (const body of [a, b].filter((each) => actorOf.has(each) && !cast.bodies[each].isStatic)) {
      const center = centerOfMass(body, actorOf.get(body));
      const end = add(center, shortest(subtract(point, center)));
      addLine(paths.get(width), camera.project(center), camera.project(end));
    }
  }
  for (const [width, path] of paths) stroke(context, path, themed(painting.forceInk), width);
  return { color: themed(painting.forceInk), width: widest, text: `force ${rounded(strongest)}` };
}

/** The twin of layers/second_run.cpp. */
function drawSecondRun(context, camera, time, hasTrails) {
  const path = new Path2D();
  for (const body of cast.bodies.keys()) {
    const state = films.second.stateAt(body, time);
    const actor = state && new Actor(body, state, time, camera, false);
    if (!actor || !actor.isInView) continue;
    path.addPath(actor.model.shape.finish === "flat" ? edgesOf(actor, camera) : actor.outline());
  }
  stroke(context, path, painting.secondInk, 1.4, [3]);

  const trails = new Path2D();
  for (const body of hasTrails ? trailedBodies(null) : []) {
    visitTrail(films.second, body, time, (from, to) =>
      addLine(trails, camera.project(from), camera.project(to)));
  }
  stroke(context, trails, faded(painting.secondInk, 0.7), 1);

  const parting = run.events.find((event) => event.kind === "divergence");
  for (const radius of parting && parting.time <= time ? DIVERGENCE_RINGS : []) {
    stroke(context, ring(camera.project(parting.point), radius), painting.secondInk, 2.2);
  }
  return { color: painting.secondInk, width: 1.4, dashes: [3], text: run.secondName };
}
