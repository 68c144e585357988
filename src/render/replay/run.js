// The recording, as formats/replay_*.cpp write it. The page only shows it, and holds no physics.
//
//   stage    the first camera and the scenery: see scenery/scenery.hpp
//   cast     `bodies`, each with one of the `looks`, each with one of the `models`, of radius 1
//   motion   the `first` run and perhaps a `second`, each with `frames` and `turns`:
//     a frame      [time, kinetic energy, states, contacts]; it leaves out the bodies that stand
//                  where they stood, and the energy is null if the masses are unknown
//     a turn       [time, 1 if it leapt there, state], just after a body's motion changed
//     a state      [body, condition, x, y, z, vx, vy, vz], then wx, wy, wz, qw, qx, qy, qz if it
//                  has turned; or [body] once it has gone
//     a condition  {name}, with a `place` if the body has dropped; null if it has gone
//     a contact    [a, b or null, force, the point's offset from a as x, y, z]
//   events   [time, kind, text, bodies, point or null, impulse]
/* global element, largest */
/* exported run, stage, cast, painting, countUpTo, rounded, withUnit */
"use strict";

function readRun() {
  const data = JSON.parse(element("recording").textContent);
  const { first, energies } = data.motion;
  const frames = first.frames.map(([time, kinetic, , contacts]) => ({ time, kinetic, contacts }));
  const events = data.events.map(([time, kind, text, bodies, point, impulse]) =>
    ({ time, kind, text, bodies, point, impulse }));
  const eventsOf = data.cast.bodies.map(() => []);
  for (const event of events) event.bodies.forEach((body) => eventsOf[body].push(event));
  return {
    ...data,
    frames,
    events,
    eventsOf,
    energies: [...energies.map(([time, kinetic]) => ({ time, kinetic })), ...frames]
      .sort((a, b) => a.time - b.time),
    start: frames[0].time,
    end: frames[frames.length - 1].time,
    hardest: largest(events, (event) => event.impulse),
  };
}

const run = readRun();
const { stage, cast, painting } = run;

/** How many of the items, which are in order of time, come at or before `time`. */
function countUpTo(items, time) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (items[middle].time <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

function rounded(value, digits = 6) {
  const short = Number(value.toPrecision(digits));
  return short !== 0 && Math.abs(short) < 1e-3 ? short.toExponential() : String(short);
}

/** Only a table says what the units are. */
const withUnit = (text, unit) => (run.isOnTable ? `${text} ${unit}` : text);
