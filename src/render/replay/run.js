// The recording, as formats/replay.cpp writes it. The page only shows it, and holds no physics.
//
//   frames      [time, kinetic energy, a state for each body, the order in which to paint them];
//               a state or an order of 0 is that of the frame before; the energy is null if the
//               masses are unknown
//   a state     [condition, x, y, z, vx, vy, vz], then wx, wy, wz, qw, qx, qy, qz if it has turned
//   conditions  {name}, with the place of its `pocket` for a body that has dropped
//   hits        [time, impulse, then [body, x, y, z as an array] for each body that takes part]
/* global norm */
/* exported run, stateOf, countUpTo */
"use strict";

function readRun() {
  const data = JSON.parse(document.getElementById("recording").textContent);
  let before = null;
  const frames = data.frames.map(([time, kinetic, states, order]) => {
    before = {
      time,
      kinetic,
      states: states.map((state, body) => state || before.states[body]),
      order: order || before.order,
    };
    return before;
  });
  const hits = data.hits.map(([time, impulse, ...sides]) => ({ time, impulse, sides }));
  const hitsOf = data.bodies.map(() => []);
  for (const { time, impulse, sides } of hits) {
    for (const [body, position] of sides) hitsOf[body].push({ time, impulse, position });
  }
  const largest = (items, size) => items.reduce((most, item) => Math.max(most, size(item)), 0);
  return {
    ...data,
    frames,
    hits,
    hitsOf,
    start: frames[0].time,
    end: frames[frames.length - 1].time,
    hardest: largest(hits, (hit) => hit.impulse),
    fastest: largest(frames, (frame) => largest(frame.states, (state) => norm(state.slice(4, 7)))),
    mostKinetic: largest(frames, (frame) => frame.kinetic),
  };
}

const run = readRun();

function stateOf(frame, body) {
  const numbers = frame.states[body];
  const hasTurned = numbers.length > 7;
  return {
    condition: run.conditions[numbers[0]],
    position: numbers.slice(1, 4),
    velocity: numbers.slice(4, 7),
    spin: hasTurned ? numbers.slice(7, 10) : [0, 0, 0],
    orientation: hasTurned ? numbers.slice(10) : [1, 0, 0, 0],
  };
}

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
