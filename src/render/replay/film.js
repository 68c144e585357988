// Each body's recorded states, and where it is between them.
/* global run, stage, cast, countUpTo, ZERO, UNTURNED, times, lerp, dot, unit, compose,
   rotationBy */
/* exported films, shortest */
"use strict";

/** Along one axis: the periodic image of an offset that is nearest to `guess`. */
function nearestImage(offset, axis, guess) {
  const period = stage.period[axis];
  return period > 0 ? offset + period * Math.round((guess - offset) / period) : offset;
}

const shortest = (offset) => offset.map((value, axis) => nearestImage(value, axis, 0));
const wrapped = (value, axis) =>
  nearestImage(value, axis, stage.corner[axis] + stage.period[axis] / 2);
const isZero = (vector) => dot(vector, vector) === 0;

/** It turns at its spin, and makes up evenly for what that misses of the next orientation. */
function orientationBetween(from, to, elapsed) {
  if (from.orientation === to.orientation) return from.orientation;
  const span = to.time - from.time;
  const [w, ...axis] = compose(rotationBy(times(span, from.spin)), from.orientation);
  const missed = compose(to.orientation, [w, ...times(-1, axis)]);
  const mended = unit(lerp(UNTURNED, times(missed[0] < 0 ? -1 : 1, missed), elapsed / span));
  return compose(mended, compose(rotationBy(times(elapsed, from.spin)), from.orientation));
}

class Film {
  /** `isCurved` says that from one state to the next the acceleration is constant. */
  constructor({ frames, turns }, isCurved) {
    this.isCurved = isCurved;
    this.keys = cast.bodies.map(() => []);
    let [next, lastFrame] = [0, -Infinity];
    for (const [time, , states] of frames) {
      for (; next < turns.length && turns[next][0] <= time; next += 1) {
        const [when, isLeap, state] = turns[next];
        this.addKey(state, { time: when, isTurn: true, isLeap: isLeap === 1 }, lastFrame);
      }
      for (const state of states) this.addKey(state, { time }, lastFrame);
      lastFrame = time;
    }
    this.end = lastFrame;
  }

  addKey(numbers, { time, isTurn = false, isLeap = false }, lastFrame) {
    const keys = this.keys[numbers[0]];
    const [last] = keys.slice(-1);
    if (last && last.time < lastFrame) keys.push({ ...last, time: lastFrame, isLeap: false });
    const hasTurned = numbers.length > 8;
    keys.push(numbers.length === 1 ? { ...last, time, condition: null } : {
      time,
      isTurn,
      isLeap,
      condition: run.motion.conditions[numbers[1]],
      position: numbers.slice(2, 5),
      velocity: numbers.slice(5, 8),
      spin: hasTurned ? numbers.slice(8, 11) : ZERO,
      orientation: hasTurned ? numbers.slice(11) : UNTURNED,
    });
  }

  /** Null if the body is absent. A state that was not recorded `isBetween` two that were. */
  stateAt(body, time) {
    const keys = this.keys[body];
    const count = countUpTo(keys, time);
    const [from, to] = [keys[count - 1], keys[count]];
    if (!from || !from.condition) return null;
    return from.time === time || !to ? from : this.between(from, to, time);
  }

  /** On the parabola p + v t + bend t^2 through both, or else on their chord. */
  between(from, to, time) {
    const [elapsed, span] = [time - from.time, to.time - from.time];
    const share = elapsed / span;
    const [position, velocity] = [[0, 0, 0], [0, 0, 0]];
    let isStill = isZero(from.velocity) && isZero(from.spin);
    for (let axis = 0; axis < 3; axis += 1) {
      const flight = span * from.velocity[axis];
      const move = to.isLeap ? flight
        : nearestImage(to.position[axis] - from.position[axis], axis, flight);
      const bend = this.isCurved ? move - flight : 0;
      const gain = to.isTurn ? (2 * bend) / span : to.velocity[axis] - from.velocity[axis];
      position[axis] = wrapped(from.position[axis] + share * (move - (1 - share) * bend), axis);
      velocity[axis] = from.velocity[axis] + share * gain;
      isStill = isStill && move === 0;
    }
    return isStill ? from : {
      time,
      isBetween: true,
      condition: from.condition,
      position,
      velocity,
      spin: to.isTurn || to.spin === from.spin ? from.spin : lerp(from.spin, to.spin, share),
      orientation: orientationBetween(from, to, elapsed),
    };
  }

  /** Pairs of states, close enough to be joined by lines: none is `longest` after the other. */
  stretches(body, since, until, longest) {
    const keys = this.keys[body];
    const pairs = [];
    for (let i = Math.max(countUpTo(keys, since), 1); i < keys.length; i += 1) {
      const [from, to] = [keys[i - 1], keys[i]];
      if (from.time >= until) break;
      if (!from.condition || from.condition.place || to.isLeap) continue;
      const [first, last] = [Math.max(from.time, since), Math.min(to.time, until)];
      const steps = Math.ceil((last - first) / longest);
      let before = first === from.time ? from : this.between(from, to, first);
      for (let step = 1; step <= steps; step += 1) {
        const time = step < steps ? first + ((last - first) * step) / steps : last;
        const after = time === to.time ? to : this.between(from, to, time);
        if (after !== before) pairs.push([before, after]);
        before = after;
      }
    }
    return pairs;
  }
}

const films = {
  first: new Film(run.motion.first, run.motion.hasEveryTurn && !run.motion.hasDrag),
  second: run.motion.second && new Film(run.motion.second, false),
};
