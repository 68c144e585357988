// The two charts that share the slider's time axis.
/* global run, fitCanvas */
/* exported drawCollisions, drawEnergy */
"use strict";

const shareOfRun = (time) => (time - run.start) / (run.end - run.start || 1);

/** A tick for each collision, taller for a harder one. */
function drawCollisions(canvas) {
  const context = fitCanvas(canvas);
  const { clientWidth: width, clientHeight: height } = canvas;
  context.fillStyle = "rgba(224, 122, 16, 0.8)";
  for (const { time, impulse } of run.hits) {
    const tall = height * (0.3 + 0.7 * (impulse / run.hardest || 0));
    context.fillRect(shareOfRun(time) * (width - 1.5), height - tall, 1.5, tall);
  }
}

/** The kinetic energy from zero to its peak, with a dot at the current frame. */
function drawEnergy(canvas, current) {
  const context = fitCanvas(canvas);
  const { clientWidth: width, clientHeight: height } = canvas;
  const place = ({ time, kinetic }) =>
    [shareOfRun(time) * width, height - 1 - (kinetic / run.mostKinetic || 0) * (height - 6)];

  context.strokeStyle = "#2f6fcf";
  context.lineWidth = 1.5;
  for (const frame of run.frames) context.lineTo(...place(frame));
  context.stroke();
  context.lineTo(width, height);
  context.lineTo(0, height);
  context.fillStyle = "rgba(47, 111, 207, 0.12)";
  context.fill();

  const [x, y] = place(current);
  context.fillStyle = "#252b35";
  context.fillRect(x - 0.5, 0, 1, height);
  context.beginPath();
  context.arc(x, y, 3, 0, 2 * Math.PI);
  context.fill();
}
