// Finding and making the page's elements.
/* exported element, newElement, newCanvas, resize, fitCanvas */
"use strict";

const element = (id) => document.getElementById(id);

/** Strings among the children stay text. */
function newElement(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

const newCanvas = (width, height) => Object.assign(newElement("canvas"), { width, height });

/** Setting a canvas's size takes time, even to what it was. */
function resize(canvas, width, height) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

/** Gives a canvas a pixel for each of the screen's, clears it, and returns its context. */
function fitCanvas(canvas) {
  const ratio = window.devicePixelRatio;
  const [width, height] = [canvas.clientWidth, canvas.clientHeight]
    .map((side) => Math.max(Math.round(side * ratio), 1));
  resize(canvas, width, height);
  const context = canvas.getContext("2d");
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  context.clearRect(0, 0, width / ratio, height / ratio);
  return Object.assign(context, { lineCap: "round", lineJoin: "round" });
}
