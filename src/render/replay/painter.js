// Paints what has depth with WebGL: the bodies, their shadows, lines among them, and glass.
/* global BODY_SHADERS, LINE_SHADERS, VERTEX_SIZE, isLight, subtract, times, dot, cross, norm,
   perpendicular, apply, onPage, largest, resize */
/* exported Painter */
"use strict";

// The sizes of the attributes in shaders.js.
const VERTEX_LAYOUT = [3, 4];
const BODY_LAYOUT = [4, 4, 4, 4, 3, 3];
const LINE_LAYOUT = [4, 3, 4];
const NO_IMAGE = [0, 0, 0, 0, 0, 0];

const sizeOf = (layout) => layout.reduce((sum, size) => sum + size);
const toUnitColor = ([red, green, blue, opacity]) => [red / 255, green / 255, blue / 255, opacity];

/** Runs of actors that share a model. What is blended comes after what is behind it: a body that
    can be seen through, and the rim of a ball. */
function batchesOf(actors) {
  const ranked = actors.map((actor) => ({
    actor,
    isOpaque: actor.color[3] === 1,
    rank: actor.color[3] < 1 ? Number.MAX_VALUE : actor.look.model + 2 ** 32 * actor.model.isBall,
    depth: actor.spot[2],
  }));
  const batches = [];
  for (const { actor, isOpaque } of ranked.sort((a, b) => a.rank - b.rank || a.depth - b.depth)) {
    const last = batches[batches.length - 1];
    if (last && last.model === actor.model && last.isOpaque === isOpaque) last.actors.push(actor);
    else batches.push({ model: actor.model, isOpaque, actors: [actor] });
  }
  return batches;
}

/** The attributes of some items, one after another. `write` is given what appends an array. */
function packed(items, layout, write) {
  const numbers = new Float32Array(sizeOf(layout) * items.length);
  let at = 0;
  const append = (values) => {
    for (let i = 0; i < values.length; i += 1, at += 1) numbers[at] = values[i];
  };
  for (const item of items) write(item, append);
  return numbers;
}

function instancesOf(actors, spotOf = (actor) => actor.spot) {
  return packed(actors, BODY_LAYOUT, (actor, append) => {
    append(spotOf(actor));
    append([actor.radius]);
    append(actor.orientation);
    append(toUnitColor(actor.color));
    append([actor.glow, Number(actor.hasDropped), actor.body + 1, Number(isLight(actor.color))]);
    append(actor.hasImage ? actor.imageAxes() : NO_IMAGE);
  });
}

class Painter {
  /** Null if the browser has no WebGL 2. */
  static create() {
    const gl = document.createElement("canvas").getContext("webgl2");
    return gl && new Painter(gl);
  }

  constructor(gl) {
    this.gl = gl;
    this.resources = new Map(); // programs, buffers and textures, by what they are made from
  }

  get isLost() {
    return this.gl.isContextLost();
  }

  cached(key, make) {
    if (!this.resources.has(key)) this.resources.set(key, make());
    return this.resources.get(key);
  }

  /** Makes it the current one, and returns what finds its uniforms. */
  useProgram(sources, names) {
    const { gl } = this;
    const program = this.cached(names.join(), () => {
      const made = gl.createProgram();
      const head = `#version 300 es\n${names.map((name) => `#define ${name}\n`).join("")}`;
      [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((type, i) => {
        const shader = gl.createShader(type);
        gl.shaderSource(shader, head + sources[i]);
        gl.compileShader(shader);
        if (gl.getShaderInfoLog(shader)) console.error(gl.getShaderInfoLog(shader));
        gl.attachShader(made, shader);
      });
      gl.linkProgram(made);
      return made;
    });
    gl.useProgram(program);
    const uniform = (name) =>
      this.cached(`${names}.${name}`, () => gl.getUniformLocation(program, name));
    gl.uniform3fv(uniform("room"), this.room);
    return uniform;
  }

  /** Points the attributes from `first` on at the bound buffer. */
  describe(layout, first, divisor) {
    const { gl } = this;
    let offset = 0;
    layout.forEach((size, i) => {
      gl.enableVertexAttribArray(first + i);
      gl.vertexAttribPointer(first + i, size, gl.FLOAT, false, 4 * sizeOf(layout), 4 * offset);
      gl.vertexAttribDivisor(first + i, divisor);
      offset += size;
    });
  }

  /** Returns how many instances there are. */
  bind(vertices, instances, layout) {
    const { gl } = this;
    const stream = this.cached("instances", () => gl.createBuffer());
    gl.bindVertexArray(this.cached(vertices || layout, () => {
      const array = gl.createVertexArray();
      gl.bindVertexArray(array);
      gl.bindBuffer(gl.ARRAY_BUFFER, stream);
      this.describe(layout, VERTEX_LAYOUT.length, 1);
      if (!vertices) return array;
      gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
      gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STATIC_DRAW);
      this.describe(VERTEX_LAYOUT, 0, 0);
      return array;
    }));
    gl.bindBuffer(gl.ARRAY_BUFFER, stream);
    gl.bufferData(gl.ARRAY_BUFFER, instances, gl.STREAM_DRAW);
    return instances.length / sizeOf(layout);
  }

  bindPicture(canvas) {
    const { gl } = this;
    gl.bindTexture(gl.TEXTURE_2D, this.cached(canvas || "no picture", () => {
      const texture = gl.createTexture();
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE,
        canvas || new ImageData(1, 1));
      gl.generateMipmap(gl.TEXTURE_2D);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
      for (const side of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) {
        gl.texParameteri(gl.TEXTURE_2D, side, gl.CLAMP_TO_EDGE);
      }
      return texture;
    }));
  }

  drawModel(pass, model, instances, { view = this.view, toPage = [1, 0, 0, -1], ink } = {}) {
    const { gl } = this;
    const vertices = pass === "EDGES" ? model.edges : model.triangles;
    if (vertices.length === 0) return;
    const uniform = this.useProgram(BODY_SHADERS, model.isBall ? [pass, "BALL"] : [pass]);
    gl.uniformMatrix3fv(uniform("view"), true, view.flat());
    gl.uniformMatrix2fv(uniform("toPage"), false, toPage);
    if (ink) gl.uniform4fv(uniform("ink"), toUnitColor(ink));
    gl.uniform1i(uniform("isLit"), model.shape.finish !== "flat");
    gl.uniform1i(uniform("hasNumber"), Boolean(model.number));
    gl.uniform1i(uniform("decalCount"), model.decals.length);
    if (model.decals.length > 0) {
      gl.uniform4fv(uniform("decals"), model.decals.flatMap(([axis, cosine]) => [...axis, cosine]));
      gl.uniform3fv(uniform("decalColors"),
        model.decals.flatMap(([, , color]) => toUnitColor(color).slice(0, 3)));
    }
    this.bindPicture(model.picture);
    const count = this.bind(vertices, instances, BODY_LAYOUT);
    gl.drawArraysInstanced(pass === "EDGES" ? gl.LINES : gl.TRIANGLES, 0,
      vertices.length / VERTEX_SIZE, count);
  }

  /** The bodies as the sun sees them, slid along its rays to the floor. Shadows do not add up. */
  drawShadows(actors, camera, { point, normal, sun, shade }) {
    const { gl } = this;
    const slide = (offset) => subtract(offset, times(dot(offset, normal) / dot(sun, normal), sun));
    const view = [perpendicular(sun), cross(sun, perpendicular(sun)), sun];
    const toPage = [0, 1].flatMap((i) => onPage(apply(camera.view, slide(view[i]))));
    const spotOf = ({ position }) =>
      [...camera.project(subtract(point, slide(subtract(point, position)))).slice(0, 2), 0];
    gl.blendEquation(gl.MAX);
    for (const batch of batchesOf(actors)) {
      const instances = instancesOf(batch.actors, spotOf);
      this.drawModel("SHADOW", batch.model, instances, { view, toPage, ink: shade });
    }
    gl.blendEquation(gl.FUNC_ADD);
  }

  drawLines(lines) {
    const { gl } = this;
    const numbers = packed(lines, LINE_LAYOUT, ({ from, to, width, color }, append) =>
      [from, [width], to, toUnitColor(color)].forEach(append));
    this.useProgram(LINE_SHADERS, ["LINES"]);
    gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, this.bind(null, numbers, LINE_LAYOUT));
  }

  clear(width, height) {
    const { gl } = this;
    gl.viewport(0, 0, width, height);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  }

  /** Onto a 2D context. `floor` is null for no shadows; `glass` has what an actor has. */
  paint(context, camera, { actors, floor, lines, glass }) {
    const { gl } = this;
    const { canvas } = gl;
    const { width, height, clientWidth, clientHeight } = context.canvas;
    resize(canvas, width, height);
    const shown = actors.filter((actor) => actor.isInView);
    const deepest = largest([...shown, ...glass], ({ spot, radius }) => Math.abs(spot[2]) + radius);
    this.room = [clientWidth, clientHeight, deepest + norm(camera.size)];
    this.view = camera.view;
    this.batches = batchesOf(shown)
      .map((each) => ({ ...each, instances: instancesOf(each.actors) }));
    this.numbers = null;

    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    this.clear(width, height);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.disable(gl.DEPTH_TEST);
    if (floor) this.drawShadows(actors.filter((actor) => !actor.hasDropped), camera, floor);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    gl.enable(gl.POLYGON_OFFSET_FILL); // so that edges show on their faces
    gl.polygonOffset(1, 4);
    for (const { model, instances, isOpaque } of this.batches) {
      gl.depthMask(isOpaque);
      for (const pass of ["COLOR", "EDGES"]) this.drawModel(pass, model, instances);
    }
    gl.depthMask(false);
    if (lines.length > 0) this.drawLines(lines);
    for (const wall of glass) {
      for (const pass of ["GLASS", "EDGES"]) this.drawModel(pass, wall.model, instancesOf([wall]));
    }
    context.drawImage(canvas, 0, 0, clientWidth, clientHeight);
  }

  /** Paints the last bodies again, each in the colour of its number, and reads the pixels back. */
  readNumbers() {
    const { gl } = this;
    const [width, height] = this.room;
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.cached("numbers", () => gl.createFramebuffer()));
    for (const [format, role] of [[gl.RGBA8, gl.COLOR_ATTACHMENT0],
      [gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT]]) {
      const buffer = this.cached(role, () => gl.createRenderbuffer());
      gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
      gl.renderbufferStorage(gl.RENDERBUFFER, format, width, height);
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, role, gl.RENDERBUFFER, buffer);
    }
    this.clear(width, height);
    for (const { model, instances } of this.batches) this.drawModel("NUMBERS", model, instances);
    const bytes = new Uint8Array(4 * width * height);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    return bytes;
  }

  /** The body that shows at a point, or null. */
  bodyAt([x, y]) {
    const [width, height] = this.room;
    if (!(x >= 0 && y >= 0 && x < width && y < height)) return null;
    this.numbers = this.numbers || this.readNumbers();
    const at = 4 * ((height - 1 - Math.floor(y)) * width + Math.floor(x));
    const number = this.numbers[at] + 256 * (this.numbers[at + 1] + 256 * this.numbers[at + 2]);
    return number > 0 ? number - 1 : null;
  }
}
