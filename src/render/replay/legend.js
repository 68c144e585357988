// The strip under the scene, with the scale and what the layers mean; and the axes.
/* global run, painting, rounded, withUnit, css, cssVariable, inks, stroke, arrow, write, X, Y, Z,
   add, times, norm, unit, apply, onPage, roundBelow */
/* exported LEGEND_HEIGHT, drawLegend, drawAxes, scaleEntry, speedEntry */
"use strict";

const LEGEND_HEIGHT = 24;
const AXIS_ARM = 22;

function scaleEntry(camera) {
  const span = roundBelow(Math.min(100, camera.size[0] / 6) / camera.scale);
  return { bar: camera.scale * span, text: withUnit(rounded(span), "m") };
}

const speedEntry = () => ({ ramp: 48, text: withUnit(`0 to ${rounded(run.topSpeed, 3)}`, "m/s") });

/** Returns its width. */
function drawSymbol(context, entry, x, y) {
  Object.assign(context, { strokeStyle: cssVariable("--soft"), lineWidth: 1.2 });
  if (entry.bar) context.stroke(new Path2D(`M${x},${y - 4}v8m0,-4h${entry.bar}m0,-4v8`));
  if (entry.arrow) context.stroke(arrow([x, y], [1, 0], entry.arrow));
  if (entry.color) {
    stroke(context, new Path2D(`M${x + 3},${y}h14`), entry.color, entry.width, entry.dashes);
  }
  if (entry.ramp) {
    const ramp = context.createLinearGradient(x, 0, x + entry.ramp, 0);
    painting.speedColors.forEach((color, i, all) =>
      ramp.addColorStop(i / (all.length - 1), css(color)));
    context.fillStyle = ramp;
    context.fillRect(x, y - 4, entry.ramp, 8);
  }
  return entry.bar || entry.arrow || entry.ramp || (entry.color ? 20 : 0);
}

/** Each entry has a `text`, and a `bar`, an `arrow`, a `ramp` or the `color` of a line. */
function drawLegend(context, [width, top], entries) {
  context.clearRect(0, top, width, LEGEND_HEIGHT);
  Object.assign(context, { font: "12px system-ui, sans-serif", textAlign: "left" });
  const y = top + LEGEND_HEIGHT / 2;
  let x = 12;
  for (const entry of entries) {
    x += drawSymbol(context, entry, x, y) + 5;
    context.fillStyle = cssVariable("--soft");
    context.fillText(entry.text, x, y + 4);
    x += context.measureText(entry.text).width + 14;
  }
}

function drawAxes(context, camera) {
  const { ink, halo } = inks();
  const origin = [AXIS_ARM + 14, camera.size[1] - AXIS_ARM - 14];
  for (const [axis, name] of [[X, "x"], [Y, "y"], [Z, "z"]]) {
    const seen = onPage(apply(camera.view, axis));
    if (norm(seen) < 0.3) continue;
    const path = arrow(origin, unit(seen), AXIS_ARM * norm(seen));
    stroke(context, path, halo, 3);
    stroke(context, path, ink, 1);
    write(context, name, add(origin, times(AXIS_ARM * norm(seen) + 7, unit(seen))), ink, halo);
  }
}
