// Stands in for the Painter in a browser without WebGL: plain outlines, the nearest last.
/* global painting, VERTEX_SIZE, BLACK, css, mix, add, subtract, times, norm, apply, multiply,
   toMatrix, onPage */
/* exported Sketcher, edgesOf */
"use strict";

/** The edges of an actor's model, hidden or not. */
function edgesOf({ model: { edges }, spot, radius, orientation }, camera) {
  const turn = multiply(camera.view, toMatrix(orientation));
  const place = (at) => add(times(radius, onPage(apply(turn, edges.subarray(at, at + 3)))), spot);
  const path = new Path2D();
  for (let at = 0; at < edges.length; at += 2 * VERTEX_SIZE) {
    path.moveTo(...place(at));
    path.lineTo(...place(at + VERTEX_SIZE));
  }
  return path;
}

class Sketcher {
  paint(context, camera, { actors, lines, glass }) {
    const stroke = (path, color, lineWidth) =>
      Object.assign(context, { strokeStyle: css(color), lineWidth }).stroke(path);
    for (const { from, to, color, width } of lines) {
      stroke(new Path2D(`M${from.slice(0, 2)}L${to.slice(0, 2)}`), color, width);
    }
    const depthOf = ({ spot, radius }) => spot[2] - radius; // a slab comes before what lies on it
    this.shown = actors.filter((actor) => actor.isInView).sort((a, b) => depthOf(a) - depthOf(b))
      .map((actor) => ({ actor, outline: actor.outline() }));
    for (const { actor, outline } of this.shown) {
      context.fillStyle = css(actor.color);
      context.fill(outline);
      outline.addPath(edgesOf(actor, camera));
      stroke(outline, mix(actor.color, BLACK, painting.edgeDarkness), 0.6);
    }
    for (const wall of glass) stroke(edgesOf(wall, camera), wall.color, 1);
    this.context = context;
  }

  bodyAt(point) {
    const holds = ({ actor, outline }) => norm(subtract(point, actor.spot)) <= actor.radius
      && this.context.isPointInPath(outline, ...times(window.devicePixelRatio, point));
    const [top] = this.shown.filter(holds).slice(-1);
    return top ? top.actor.body : null;
  }
}
