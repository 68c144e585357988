// Moves the camera by mouse and by touch.
/* global run, add, subtract, times, norm, lerp */
/* exported connectGestures, drag */
"use strict";

const TAP_SLOP = 6; // in pixels: a pointer that moves farther is dragging
const RADIANS_PER_PIXEL = 0.008;
const WHEEL_DOUBLING = [350, 12, 1]; // the travel that doubles the zoom, by WheelEvent.deltaMode

/** What a plain drag does: it orbits in 3D, and pans in 2D. */
function drag(camera, move) {
  if (run.dimensions === 3) camera.orbit(times(RADIANS_PER_PIXEL, move));
  else camera.pan(move);
}

/** Two fingers carry the scene with them. */
function pinch(camera, still, from, to) {
  camera.pan(times(0.5, subtract(to, from)));
  const [before, after] = [from, to].map((finger) => Math.max(norm(subtract(finger, still)), 1));
  camera.magnify(after / before, lerp(still, to, 0.5));
}

/** `moved` is called when the camera has, and `tapped` with the place of a click. */
function connectGestures(canvas, camera, { moved, tapped }) {
  const pointers = new Map();
  let travel = [0, 0];
  let isTap = false;
  const placeOf = ({ clientX, clientY }) => {
    const { left, top } = canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, placeOf(event));
    travel = [0, 0];
    isTap = pointers.size === 1 && event.button === 0;
  };
  canvas.onpointermove = (event) => {
    const [from, to] = [pointers.get(event.pointerId), placeOf(event)];
    if (!from) return;
    pointers.set(event.pointerId, to);
    travel = add(travel, subtract(to, from));
    if (isTap && norm(travel) < TAP_SLOP) return;
    const move = isTap ? travel : subtract(to, from);
    const still = [...pointers.values()].find((place) => place !== to);
    isTap = false;
    if (still) pinch(camera, still, from, to);
    else if (event.shiftKey || event.buttons > 1) camera.pan(move);
    else drag(camera, move);
    moved();
  };
  canvas.onpointerup = (event) => {
    if (pointers.delete(event.pointerId) && isTap) tapped(placeOf(event));
  };
  canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    camera.magnify(2 ** (-event.deltaY / WHEEL_DOUBLING[event.deltaMode]), placeOf(event));
    moved();
  }, { passive: false });
}
