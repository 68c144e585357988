// Turns the shapes of bodies/body_style.hpp into triangles and lines.
/* global cast, painting, css, X, Y, Z, ZERO, add, subtract, times, byAxis, dot, cross, norm, unit,
   apply, around, clamp, range, newCanvas */
/* exported models, modelOfMesh, farthest, VERTEX_SIZE, loadPictures */
"use strict";

const VERTEX_SIZE = 7; // its place, its normal, and 1 if it is of a pip
const CURVED_TRIANGLES = 400000; // for all the bodies together
const LEAST_AREA = 1e-12; // of a model of radius 1: less is rounding
const LARGEST_PICTURE = 2048; // the side of a texture that WebGL 2 is sure to take

/** The support point of the hull of some ellipsoids: see bodies/painter.cpp. */
function farthest(lobes, direction) {
  let best = null;
  for (const [center, radii] of lobes) {
    const isPoint = !radii.some(Boolean);
    const point = isPoint ? center : add(center, byAxis(radii, unit(byAxis(radii, direction))));
    if (!best || dot(point, direction) > dot(best, direction)) best = point;
  }
  return best;
}

class Tessellation {
  /** A curved surface gets so many `rings` from pole to pole. */
  constructor(rings) {
    this.rings = rings;
    this.triangles = [];
    this.edges = [];
    this.pose = { position: ZERO, rotation: [X, Y, Z] };
  }

  addVertex(list, point, normal, isPip = 0) {
    const { position, rotation } = this.pose;
    list.push(...add(position, apply(rotation, point)), ...apply(rotation, normal), isPip);
  }

  addFacet([normal, corners], isPip) {
    corners.forEach((corner, i) => {
      const next = corners[(i + 1) % corners.length];
      for (const end of isPip ? [] : [corner, next]) this.addVertex(this.edges, end, normal);
      if (i === 0 || i === corners.length - 1) return;
      for (const point of [corners[0], corner, next]) {
        this.addVertex(this.triangles, point, normal, isPip);
      }
    });
  }

  /** Many normals lead to one point of a sharp rim. A triangle there has no depth to speak of. */
  addTriangle(vertices) {
    const [[a], [b], [c]] = vertices;
    if (norm(cross(subtract(b, a), subtract(c, a))) < LEAST_AREA) return;
    for (const vertex of vertices) this.addVertex(this.triangles, ...vertex);
  }

  /** The support point takes a grid on the sphere of normals to the surface. It stops just short of
      the poles, where a flat end has its facet. Two rings at the equator keep a side straight. */
  addCurvedSurface(lobes) {
    const slight = 1e-3;
    const north = range(this.rings / 2 + 1)
      .map((ring) => clamp((Math.PI * ring) / this.rings, slight, Math.PI / 2 - slight));
    const latitudes = [...north.map((angle) => -angle).reverse(), ...north];
    const spokes = 2 * this.rings;
    const grid = latitudes.map((latitude) => range(spokes + 1).map((spoke) => {
      const normal = around(around(X, Y, (2 * Math.PI * spoke) / spokes), Z, latitude);
      return [farthest(lobes, normal), normal];
    }));
    for (let ring = 1; ring < grid.length; ring += 1) {
      const [below, above] = [grid[ring - 1], grid[ring]];
      for (let i = 0; i < spokes; i += 1) {
        this.addTriangle([below[i], below[i + 1], above[i]]);
        this.addTriangle([above[i], below[i + 1], above[i + 1]]);
      }
    }
  }

  addMesh({ points, triangles, creases }) {
    for (const corners of triangles) {
      const [a, b, c] = corners.map((corner) => points[corner]);
      const normal = unit(cross(subtract(b, a), subtract(c, a)));
      for (const point of [a, b, c]) this.addVertex(this.triangles, point, normal);
    }
    for (const end of creases) this.addVertex(this.edges, points[end], Z);
  }

  addShape({ finish, lobes, facets, pips, meshes, parts }) {
    if (finish === "smooth") this.addCurvedSurface(lobes);
    for (const facet of facets) this.addFacet(facet, 0);
    for (const pip of pips) this.addFacet(pip, 1);
    for (const mesh of meshes) this.addMesh(mesh);
    for (const part of parts) {
      this.pose = part;
      this.addShape(part.shape);
    }
  }

  /** A ball is painted on a square. */
  addSquare() {
    const corners = [add(X, Y), subtract(Y, X), times(-1, add(X, Y)), subtract(X, Y)];
    for (const i of [0, 1, 2, 0, 2, 3]) this.addVertex(this.triangles, corners[i], Z);
  }

  arrays() {
    return { triangles: new Float32Array(this.triangles), edges: new Float32Array(this.edges) };
  }
}

function buildModels() {
  const curvedIn = ({ finish, parts }) =>
    parts.reduce((sum, part) => sum + curvedIn(part.shape), finish === "smooth" ? 1 : 0);
  const curved = cast.bodies
    .reduce((sum, { look }) => sum + curvedIn(cast.models[cast.looks[look].model].shape), 0);
  const rings = 2 * Math.round(clamp(Math.sqrt(CURVED_TRIANGLES / 4 / curved) / 2, 2, 16));
  return cast.models.map((model) => {
    const tessellation = new Tessellation(rings);
    const isBall = model.shape.finish === "ball";
    if (isBall) tessellation.addSquare();
    else tessellation.addShape(model.shape);
    return { ...model, ...tessellation.arrays(), isBall, picture: null };
  });
}

const models = buildModels();

function modelOfMesh(mesh) {
  const tessellation = new Tessellation(0);
  tessellation.addMesh(mesh);
  return { shape: { finish: "concave" }, decals: [], isBall: false, ...tessellation.arrays() };
}

/** Resolves to a canvas, or to null if the image cannot be decoded. */
function loadImage(address) {
  const image = Object.assign(new Image(), { src: address });
  return image.decode().then(() => {
    const sides = [image.width, image.height].map((side) => Math.min(side, LARGEST_PICTURE));
    const canvas = newCanvas(...sides);
    canvas.getContext("2d").drawImage(image, 0, 0, ...sides);
    return canvas;
  }, () => null);
}

/** A ball's number, on a square as wide as the ball. */
function pictureOfNumber(number) {
  const radius = 128;
  const size = radius * (number.length === 1 ? 0.95 : 0.8);
  const context = newCanvas(2 * radius, 2 * radius).getContext("2d");
  context.font = `bold ${size}px Helvetica, Arial, sans-serif`;
  context.textAlign = "center";
  context.fillStyle = css(painting.numberInk);
  context.fillText(number, radius, radius + painting.baseline * size);
  return context.canvas;
}

/** Gives each model that has an image or a number its `picture`. */
async function loadPictures() {
  const images = await Promise.all(cast.images.map(loadImage));
  for (const model of models) {
    model.picture = model.number ? pictureOfNumber(model.number) : images[model.image];
  }
}
