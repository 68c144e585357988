// The readout of the chosen body.
/* global run, stage, cast, models, films, element, newElement, rounded, dot, norm, apply,
   toMatrix, largest */
/* exported showState */
"use strict";

const BETWEEN_DIGITS = 4;

/** The pips on the face of a die that is most nearly up. */
function faceUp(pips, orientation) {
  const rise = ([normal]) => dot(apply(toMatrix(orientation), normal), stage.up);
  const highest = largest(pips, rise);
  return pips.filter((pip) => rise(pip) === highest).length;
}

/** For each thing that is known of a body: its name, its unit on a table, and its parts. */
function describe(body, state) {
  const { id, look, mass, isStatic } = cast.bodies[body];
  if (!state) return [["id", "", id], ["state", "", "absent"]];
  const { condition, position, velocity, spin, orientation, isBetween } = state;
  const { radius, model } = cast.looks[look];
  const { isBall, shape } = models[model];
  const isFlat = run.dimensions === 2;
  const number = (value) => rounded(value, isBetween ? BETWEEN_DIGITS : undefined);
  const named = (values, names = isFlat ? "xy" : "xyz") =>
    [...names].map((name, i) => [name, isBetween ? number(values[i]) : rounded(values[i], 15)]);
  const turn = isFlat
    ? ["angle", "rad", number(2 * Math.atan2(orientation[3], orientation[0]))]
    : ["orientation", "", ...named(orientation, "wxyz")];
  return [
    ["id", "", id],
    ["state", "", condition.name + (isBetween ? " (interpolated)" : "")],
    shape.pips.length > 0 && ["face up", "", String(faceUp(shape.pips, orientation))],
    ["position", "m", ...named(position)],
    ["velocity", "m/s", ...named(velocity)],
    ["speed", "m/s", number(norm(velocity))],
    ["spin", "rad/s", ...(isFlat ? [number(spin[2])] : named(spin))],
    isBall ? ["radius", "m", rounded(radius)] : turn,
    !isStatic && ["mass", "kg", mass === null ? "unknown" : rounded(mass)],
  ].filter(Boolean);
}

function showState(body, time) {
  const partOf = (part) => (Array.isArray(part)
    ? newElement("span", newElement("i", part[0]), ` ${part[1]}`) : part);
  const rowOf = ([name, unit, ...parts]) => newElement("div",
    newElement("dt", run.isOnTable && unit ? `${name} (${unit})` : name),
    newElement("dd", ...parts.map(partOf)));
  const rows = body === null ? [] : describe(body, films.first.stateAt(body, time));
  element("state").replaceChildren(...rows.map(rowOf));
}
