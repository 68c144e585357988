// The twin of layers/scenery_layers.cpp: the walls and the table as the camera sees them.
/* global run, stage, painting, poseOfDrive, modelOfMesh, css, themed, add, subtract, times, dot,
   norm, unit */
/* exported drawProps, beltLines, glassAt, floorAt */
"use strict";

const EDGE_ON_COSINE = 1e-6;
const LEAST_FLOOR_COSINE = 0.01;
const BELT_LIFT = 3; // in pixels: a belt lies on a body's surface, and must not be hidden by that

const glassModels = stage.glass.map(({ mesh }) => modelOfMesh(mesh));

function pathOfProp({ lines, radius, isClosed }, pose, camera) {
  const path = new Path2D();
  for (const line of lines) {
    const points = line.map((point) => camera.project(pose.place(point)));
    if (radius > 0) path.arc(points[0][0], points[0][1], camera.scale * radius, 0, 2 * Math.PI);
    else points.forEach(([x, y], i) => (i === 0 ? path.moveTo(x, y) : path.lineTo(x, y)));
    if (isClosed) path.closePath();
  }
  return path;
}

/** Those behind the bodies, or those in front. */
function drawProps(context, camera, time, inFront) {
  if (!inFront && camera.towardViewer[2] < 1 - EDGE_ON_COSINE) {
    context.fillStyle = css(stage.room);
    context.fillRect(0, 0, ...camera.size);
  }
  for (const prop of stage.props.filter(({ isInFront }) => isInFront === inFront)) {
    const pose = poseOfDrive(prop.drive, time);
    if (prop.facing && dot(pose.turn(prop.facing), camera.towardViewer) < EDGE_ON_COSINE) continue;
    const path = pathOfProp(prop, pose, camera);
    const { fill, stroke, width, dash } = prop.style;
    context.fillStyle = css(themed(fill));
    if (fill[3] > 0) context.fill(path);
    context.strokeStyle = css(themed(stroke));
    context.lineWidth = width;
    context.setLineDash(dash > 0 ? [dash] : []);
    if (stroke[3] > 0) context.stroke(path);
  }
  context.setLineDash([]);
}

/** The chevrons that run along sliding surfaces, as lines for the painter. */
function beltLines(camera, time) {
  const lines = [];
  for (const { from, to, arm, speed, phase, drive } of stage.belts) {
    const pose = poseOfDrive(drive, time);
    const lifted = (point) => {
      const [x, y, depth] = camera.project(pose.place(point));
      return [x, y, run.dimensions === 2 ? Number.MAX_SAFE_INTEGER : depth + BELT_LIFT];
    };
    const pitch = painting.beltPitch * norm(arm);
    const along = unit(subtract(to, from));
    const back = times(-Math.sign(speed) * norm(arm), along);
    const lead = speed * (time - stage.epoch) - phase;
    const first = lead - pitch * Math.floor(lead / pitch);
    for (let at = first; at >= 0 && at < norm(subtract(to, from)); at += pitch) {
      const tip = add(from, times(at, along));
      for (const end of [add(back, arm), subtract(back, arm)].map((side) => add(tip, side))) {
        lines.push({ from: lifted(tip), to: lifted(end), width: 1.4, color: painting.beltInk });
      }
    }
  }
  return lines;
}

function glassAt(camera, time) {
  return stage.glass.map(({ position, radius, drive }, i) => {
    const { orientation, place } = poseOfDrive(drive, time);
    return {
      model: glassModels[i],
      spot: camera.project(place(position)),
      radius: camera.scale * radius,
      orientation,
      color: painting.glassColor,
      glow: 0,
      hasDropped: false,
      body: -1,
    };
  });
}

/** Null unless the camera looks down on one. */
function floorAt(camera, time) {
  if (!stage.floor) return null;
  const { point, normal, sun, shade, drive } = stage.floor;
  const { place, turn } = poseOfDrive(drive, time);
  if (dot(turn(normal), camera.towardViewer) < LEAST_FLOOR_COSINE) return null;
  return { point: place(point), normal: turn(normal), sun: turn(sun), shade };
}
