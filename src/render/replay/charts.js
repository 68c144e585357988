// The two charts that share the slider's time axis.
/* global run, element, countUpTo, rounded, withUnit, fitCanvas, cssVariable, largest, roundBelow */
/* exported drawTicks, drawEnergy, showEnergy, shareOfRun */
"use strict";

const TICK_COLORS = {
  impact: "#e07a10",
  landing: "#35aec9",
  pocket: "#2fa37c",
  action: "#8a63c9",
  divergence: "#e0189c",
};
const AXIS_HEIGHT = 16; // in pixels, for the times under the energy

const shareOfRun = (time) => (time - run.start) / (run.end - run.start || 1);
const mostEnergy = largest(run.energies, (sample) => sample.kinetic);
const knowsEnergy = run.frames[0].kinetic !== null;

/** A tick for each event. That of a harder impact is taller, and the rarer kinds are on top. */
function drawTicks(canvas, events) {
  const context = fitCanvas(canvas);
  const { clientWidth: width, clientHeight: height } = canvas;
  for (const [kind, color] of Object.entries(TICK_COLORS)) {
    context.fillStyle = color;
    for (const { time, impulse } of events.filter((event) => event.kind === kind)) {
      const tall = height * (kind === "impact" ? 0.3 + 0.6 * (impulse / run.hardest || 0) : 1);
      context.fillRect(shareOfRun(time) * (width - 2), height - tall, 2, tall);
    }
  }
}

/** The multiples of a round step from `low` to `high`: about `count` at most. */
function roundValues(low, high, count) {
  const step = roundBelow((2.5 * (high - low)) / count);
  const first = Math.ceil(low / step);
  const length = step > 0 ? Math.floor(high / step) - first + 1 : 0;
  return Array.from({ length }, (_, i) => (first + i) * step);
}

/** The kinetic energy, from zero to its highest. */
function drawEnergy(canvas) {
  canvas.parentElement.hidden = !knowsEnergy;
  const context = fitCanvas(canvas);
  const width = canvas.clientWidth;
  const bottom = canvas.clientHeight - AXIS_HEIGHT;
  const heightOf = (kinetic) => bottom - (kinetic / mostEnergy || 0) * (bottom - 2);

  const curve = new Path2D();
  for (const { time, kinetic } of run.energies) {
    curve.lineTo(shareOfRun(time) * width, heightOf(kinetic));
  }
  Object.assign(context, { strokeStyle: cssVariable("--accent"), lineWidth: 1.5 });
  context.stroke(curve);
  curve.lineTo(width, bottom);
  curve.lineTo(0, bottom);
  context.fillStyle = "rgba(47, 111, 207, 0.14)";
  context.fill(curve);

  Object.assign(context, { fillStyle: cssVariable("--soft"), font: "11px system-ui, sans-serif" });
  context.fillRect(0, bottom, width, 1);
  for (const time of roundValues(run.start, run.end, width / 70)) {
    const x = shareOfRun(time) * (width - 1);
    context.textAlign = ["left", "center", "right"][(x > 20) + (x > width - 20)];
    context.fillRect(x, bottom, 1, 4);
    context.fillText(withUnit(rounded(time, 12), "s"), x, bottom + AXIS_HEIGHT - 1);
  }
  Object.assign(context, { textAlign: "right", strokeStyle: cssVariable("--paper"), lineWidth: 3 });
  for (const kinetic of roundValues(0, mostEnergy, 5).slice(1)) {
    context.globalAlpha = 0.25;
    context.fillRect(0, heightOf(kinetic), width, 1);
    context.globalAlpha = 1;
    const label = [withUnit(rounded(kinetic), "J"), width - 3, heightOf(kinetic) + 11];
    context.strokeText(...label);
    context.fillText(...label);
  }
}

/** The peak is the run's own only if the energy was taken on both sides of each event. */
function showEnergy(time) {
  if (!knowsEnergy) {
    element("kinetic").value = "no kinetic energy: the masses are unknown";
    return;
  }
  const count = countUpTo(run.energies, time);
  const [from, to = from] = run.energies.slice(count - 1, count + 1);
  const share = (time - from.time) / (to.time - from.time) || 0;
  const kinetic = rounded(from.kinetic + share * (to.kinetic - from.kinetic), share > 0 ? 3 : 6);
  const highest = run.motion.energies.length > 0 ? "peak" : "highest in a frame";
  element("kinetic").value = `kinetic energy ${withUnit(kinetic, "J")}`
    + ` (${highest} ${withUnit(rounded(mostEnergy), "J")})`;
  element("cursor").style.left = `${100 * shareOfRun(time)}%`;
}
