// Vectors are arrays of numbers, and matrices arrays of their rows.
/* exported X, Y, Z, add, subtract, times, byAxis, dot, cross, norm, unit, apply, transpose,
   multiply, toMatrix, around, onPage, clamp */
"use strict";

const X = [1, 0, 0];
const Y = [0, 1, 0];
const Z = [0, 0, 1];

const add = (a, b) => a.map((value, i) => value + b[i]);
const subtract = (a, b) => a.map((value, i) => value - b[i]);
const times = (factor, v) => v.map((value) => factor * value);
const byAxis = (a, b) => a.map((value, i) => value * b[i]);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = ([a, b, c], [x, y, z]) => [b * z - c * y, c * x - a * z, a * y - b * x];
const norm = (v) => Math.hypot(...v);
const unit = (v) => times(1 / (norm(v) || 1), v);

const apply = (matrix, v) => matrix.map((row) => dot(row, v));
const transpose = (matrix) => [0, 1, 2].map((i) => matrix.map((row) => row[i]));
const multiply = (a, b) => a.map((row) => apply(transpose(b), row));

const toMatrix = ([w, x, y, z]) => [
  [1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)],
  [2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)],
  [2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)],
];

const around = (u, v, angle) => add(times(Math.cos(angle), u), times(Math.sin(angle), v));

/** Where a vector in the view's axes points on the page, whose y runs down. */
const onPage = ([x, y]) => [x, -y];

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
