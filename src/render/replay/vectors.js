// Vectors are arrays of numbers, matrices arrays of their rows, and quaternions [w, x, y, z].
/* exported X, Y, Z, ZERO, UNTURNED, add, subtract, times, byAxis, lerp, dot, cross, norm, unit,
   perpendicular, apply, transpose, multiply, compose, rotationBy, toMatrix, around, onPage, clamp,
   range, largest, roundBelow */
"use strict";

const X = [1, 0, 0];
const Y = [0, 1, 0];
const Z = [0, 0, 1];
const ZERO = [0, 0, 0];
const UNTURNED = [1, 0, 0, 0];

const add = (a, b) => a.map((value, i) => value + b[i]);
const subtract = (a, b) => a.map((value, i) => value - b[i]);
const times = (factor, v) => v.map((value) => factor * value);
const byAxis = (a, b) => a.map((value, i) => value * b[i]);
const lerp = (a, b, share) => a.map((value, i) => value + share * (b[i] - value));
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = ([a, b, c], [x, y, z]) => [b * z - c * y, c * x - a * z, a * y - b * x];
const norm = (v) => Math.sqrt(v.reduce((sum, value) => sum + value * value, 0));
const unit = (v) => times(1 / (norm(v) || 1), v);
const perpendicular = (v) => unit(cross(v, Math.abs(v[0]) < 0.5 ? X : Y));

const apply = (matrix, v) => [dot(matrix[0], v), dot(matrix[1], v), dot(matrix[2], v)];
const transpose = (matrix) => [0, 1, 2].map((i) => matrix.map((row) => row[i]));
const multiply = (a, b) => a.map((row) => apply(transpose(b), row));

/** The second turn, and then the first. */
const compose = ([a, b, c, d], [w, x, y, z]) => [
  a * w - b * x - c * y - d * z, a * x + b * w + c * z - d * y,
  a * y - b * z + c * w + d * x, a * z + b * y - c * x + d * w,
];

/** About a vector, by its length in radians. */
const rotationBy = (turn) =>
  [Math.cos(norm(turn) / 2), ...times(Math.sin(norm(turn) / 2), unit(turn))];

const toMatrix = ([w, x, y, z]) => [
  [1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)],
  [2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)],
  [2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)],
];

const around = (u, v, angle) => add(times(Math.cos(angle), u), times(Math.sin(angle), v));

/** Where a vector in the view's axes points on the page, whose y runs down. */
const onPage = ([x, y]) => [x, -y];

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const range = (count) => [...Array(count).keys()];
const largest = (items, size) => items.reduce((most, item) => Math.max(most, size(item)), 0);

/** The largest of 1, 2 and 5 times a power of ten that does not exceed `most`. */
function roundBelow(most) {
  const power = 10 ** Math.floor(Math.log10(most));
  return power * ([5, 2].find((step) => step * power <= most) || 1);
}
