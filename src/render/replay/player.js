// The controls, the clock and the readouts.
/* global run, stateOf, countUpTo, SceneView, drawCollisions, drawEnergy, norm, clamp */
"use strict";

const TOGGLES = { l: "labels", v: "vectors", t: "trails", c: "flashes" };
const MOST_DOUBLINGS = 10;
const SLIDER_STEPS = 100000;

const element = (id) => document.getElementById(id);
const rounded = (value, digits = 6) => String(Number(value.toPrecision(digits)));
const withUnit = (text, unit) => (run.isSI ? `${text} ${unit}` : text);

/** Enough to tell one frame's time from the next, and the same for all, so that it stands still. */
const TIME_DECIMALS = clamp(
  Math.ceil(0.3 - Math.log10((run.end - run.start) / run.frames.length || 1)), 0, 100);

/** The name and the text of each thing that is known of a body in a frame. */
function describe(body, frame) {
  const { id, look, mass } = run.bodies[body];
  const { condition, position, velocity, spin, orientation } = stateOf(frame, body);
  const isFlat = run.dimensions === 2;
  const vector = (values) => values.slice(0, run.dimensions).join("\n");
  const turn = isFlat
    ? ["angle", rounded(2 * Math.atan2(orientation[3], orientation[0]))]
    : ["orientation", orientation.join("\n")];
  const isBall = run.looks[look].finish === "ball";
  return [
    ["id", id],
    ["state", condition.name],
    ["position", vector(position)],
    ["velocity", vector(velocity)],
    ["speed", withUnit(rounded(norm(velocity)), "m/s")],
    ["spin", isFlat ? rounded(spin[2]) : vector(spin)],
    isBall ? ["radius", withUnit(rounded(run.looks[look].radius), "m")] : turn,
    ["mass", mass === null ? "unknown" : withUnit(rounded(mass), "kg")],
  ];
}

function showEnergy(frame) {
  if (frame.kinetic === null) {
    element("energy").style.display = "none";
    element("kinetic").value = "no kinetic energy: the masses are unknown";
    return;
  }
  drawEnergy(element("energy"), frame);
  element("kinetic").value = `kinetic energy ${withUnit(rounded(frame.kinetic), "J")}`
    + ` (peak ${withUnit(rounded(run.mostKinetic), "J")})`;
}

function showState(body, frame) {
  if (body === null) {
    element("state").textContent = "Click a body for its state.";
    return;
  }
  const list = document.createElement("dl");
  for (const [name, text] of describe(body, frame)) {
    list.appendChild(document.createElement("dt")).textContent = name;
    list.appendChild(document.createElement("dd")).textContent = text;
  }
  element("state").replaceChildren(list);
}

class Player {
  constructor(view) {
    this.view = view;
    this.time = run.start; // it runs on between frames
    this.index = 0;
    this.doublings = 0;
    this.selected = null;
    this.request = null; // of the next animation frame, while playing
    this.drawnAt = []; // the clock's readings at the frames of the last second
  }

  get speed() {
    return run.speed * 2 ** this.doublings;
  }

  draw() {
    const frame = run.frames[this.index];
    const shown = Object.fromEntries(Object.values(TOGGLES).map((id) => [id, element(id).checked]));
    this.view.draw(this.index, shown, this.selected);
    showState(this.selected, frame);
    element("slider").value = SLIDER_STEPS * ((this.time - run.start) / (run.end - run.start) || 0);
    element("time").value = `t = ${withUnit(frame.time.toFixed(TIME_DECIMALS), "s")}`;
    element("frame").value = `frame ${this.index} of ${run.frames.length - 1}`;
    element("speed").value = `${rounded(this.speed, 3)}\u00d7`;
    showEnergy(frame);
  }

  seek(time) {
    this.time = clamp(time, run.start, run.end);
    this.index = countUpTo(run.frames, this.time) - 1;
    this.draw();
  }

  seekShare(share) {
    this.seek(share < 1 ? run.start + share * (run.end - run.start) : run.end);
  }

  step(frames) {
    this.pause();
    this.seek(run.frames[clamp(this.index + frames, 0, run.frames.length - 1)].time);
  }

  changeSpeed(doublings) {
    this.doublings = clamp(this.doublings + doublings, -MOST_DOUBLINGS, MOST_DOUBLINGS);
    this.draw();
  }

  select(body) {
    this.selected = body;
    this.draw();
  }

  play() {
    if (this.time === run.end) this.seek(run.start);
    element("play").textContent = "Pause";
    this.drawnAt = [];
    this.request = requestAnimationFrame((now) => this.tick(now));
  }

  pause() {
    cancelAnimationFrame(this.request);
    this.request = null;
    element("play").textContent = "Play";
    element("rate").value = "paused";
  }

  playOrPause() {
    if (this.request === null) this.play();
    else this.pause();
  }

  /** A tab that was hidden, or a slow machine, goes on from where it was. */
  tick(now) {
    const longestLeap = 250; // ms
    const [last = now] = this.drawnAt.slice(-1);
    this.drawnAt = [...this.drawnAt.filter((then) => then === last || now - then < 1000), now];
    this.seek(this.time + (this.speed * Math.min(now - last, longestLeap)) / 1000);
    const rate = (1000 * (this.drawnAt.length - 1)) / (now - this.drawnAt[0]);
    element("rate").value = `${Math.round(rate || 0)} fps`;
    if (this.time < run.end) this.request = requestAnimationFrame((next) => this.tick(next));
    else this.pause();
  }
}

function connectKeys(player, commands) {
  const keys = {
    " ": commands.play,
    p: commands.play,
    r: commands.restart,
    arrowleft: commands.back,
    arrowright: commands.forward,
    arrowdown: commands.slower,
    arrowup: commands.faster,
    home: () => player.seek(run.start),
    end: () => player.seek(run.end),
    escape: () => player.select(null),
  };
  for (const [key, id] of Object.entries(TOGGLES)) keys[key] = () => element(id).click();

  // A key means the same whichever control has the focus, so the control must not act on it too.
  for (const type of ["keydown", "keyup"]) {
    document.addEventListener(type, (event) => {
      const command = keys[event.key.toLowerCase()];
      if (!command || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      if (type === "keydown") command();
    });
  }
}

function connect(player) {
  const commands = {
    play: () => player.playOrPause(),
    restart: () => player.seek(run.start),
    back: () => player.step(-1),
    forward: () => player.step(1),
    slower: () => player.changeSpeed(-1),
    faster: () => player.changeSpeed(1),
  };
  for (const [id, command] of Object.entries(commands)) element(id).onclick = command;
  for (const id of Object.values(TOGGLES)) {
    element(id).checked = run.shown[id];
    element(id).onchange = () => player.draw();
  }
  connectKeys(player, commands);

  element("slider").max = SLIDER_STEPS;
  element("slider").oninput = ({ target }) => player.seekShare(target.value / SLIDER_STEPS);
  for (const chart of [element("collisions"), element("energy")]) {
    chart.onclick = (event) => player.seekShare(event.offsetX / chart.clientWidth);
  }
  element("scene").onclick = ({ offsetX, offsetY }) =>
    player.select(player.view.bodyAt([offsetX, offsetY]));
}

function start(view) {
  document.title = run.title || document.title;
  element("title").textContent = document.title;
  element("description").textContent = run.description;
  element("collisions").title = `${run.hits.length} collisions`;

  const player = new Player(view);
  connect(player);
  window.onresize = () => {
    drawCollisions(element("collisions"));
    player.draw();
  };
  window.onresize();
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) player.play();
  document.body.dataset.ready = "true";
}

const sceneView = new SceneView(element("scene"));
sceneView.load().then(() => start(sceneView));
