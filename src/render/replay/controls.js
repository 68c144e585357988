// Connects the keys and the controls, and starts the page.
/* global run, cast, element, newElement, loadPictures, darkScheme, SceneView, Player, SLIDER_STEPS,
   drawEnergy, connectGestures, drag, times */
"use strict";

const KEY_STEP = 30; // in pixels of dragging
const ZOOM_STEP = Math.SQRT2;
const WAYS = { left: [-1, 0], right: [1, 0], up: [0, -1], down: [0, 1] };

const smallWindow = matchMedia("(max-width: 760px), (max-height: 520px)");

/** By the id of the button. */
function commandsOf(player) {
  const { camera } = player.view;
  return {
    play: () => player.playOrPause(),
    restart: () => player.restart(),
    back: () => player.step(-1),
    forward: () => player.step(1),
    slower: () => player.changeSpeed(-1),
    faster: () => player.changeSpeed(1),
    earlier: () => player.stepEvent(-1),
    later: () => player.stepEvent(1),
    closer: () => camera.magnify(ZOOM_STEP),
    farther: () => camera.magnify(1 / ZOOM_STEP),
    reset: () => {
      element("follow").checked = false;
      camera.reset();
    },
  };
}

/** By the name of the key in lower case, after "shift+" where that makes a difference. */
function keysOf(player, commands) {
  const { camera } = player.view;
  const keys = {
    " ": commands.play,
    p: commands.play,
    r: commands.restart,
    arrowleft: commands.back,
    arrowright: commands.forward,
    arrowdown: commands.slower,
    arrowup: commands.faster,
    n: commands.later,
    "shift+n": commands.earlier,
    "+": commands.closer,
    "=": commands.closer,
    "-": commands.farther,
    0: commands.reset,
    home: () => player.seek(run.start),
    end: () => player.seek(run.end),
    b: () => player.selectNext(1),
    "shift+b": () => player.selectNext(-1),
    escape: () => player.select(null),
  };
  Object.entries(WAYS).forEach(([name, way], i) => {
    keys["adws"[i]] = () => drag(camera, times(-KEY_STEP, way));
    keys[`shift+arrow${name}`] = () => camera.pan(times(-KEY_STEP, way));
  });
  for (const label of document.querySelectorAll("label:not([hidden])")) {
    keys[label.querySelector("kbd").textContent] = () => label.control.click();
  }
  return keys;
}

/** Space works the control that has the focus, and a menu keeps the keys that move in it. */
function belongsToControl({ key, target }) {
  if (target.matches("select")) return /^(Arrow(Up|Down)|Home|End| )$/.test(key);
  return key === " " && target.matches("button, summary, [type=checkbox]");
}

function connectKeys(player, keys) {
  document.addEventListener("keydown", (event) => {
    const name = event.key.toLowerCase();
    const command = (event.shiftKey && keys[`shift+${name}`]) || keys[name];
    if (!command || event.ctrlKey || event.metaKey || event.altKey) return;
    if (belongsToControl(event)) return;
    event.preventDefault();
    command();
    player.update();
  });
}

function connectTimeline(player) {
  const slider = element("slider");
  slider.max = SLIDER_STEPS;
  slider.oninput = () => player.seekShare(slider.value / SLIDER_STEPS);
  slider.onpointerdown = () => Object.assign(player, { isHeld: true });
  for (const type of ["pointerup", "pointercancel", "blur"]) {
    window.addEventListener(type, () => Object.assign(player, { isHeld: false }));
  }
  element("energy").onclick = ({ offsetX, target }) =>
    player.seekShare(offsetX / target.clientWidth);
  element("ticks").onclick = ({ offsetX, target: { clientWidth } }) => {
    const event = player.list.tickAt(offsetX / clientWidth, clientWidth);
    if (event) player.jumpTo(event);
    else player.seekShare(offsetX / clientWidth);
  };
}

function connectPanel(player) {
  const hasForces = run.shown.forces || run.frames.some(({ contacts }) => contacts.length > 0);
  element("forces").parentElement.hidden = !hasForces;
  element("second").parentElement.hidden = !run.motion.second;
  for (const box of document.querySelectorAll("[type=checkbox]")) {
    box.checked = Boolean(run.shown[box.id]);
    box.onchange = () => player.update();
  }
  const menu = element("bodies");
  for (const { id } of cast.bodies) menu.add(new Option(id));
  menu.onchange = () => player.select(menu.selectedIndex > 0 ? menu.selectedIndex - 1 : null);
  element("kinds").onchange = () => player.filterEvents();
}

function connect(player) {
  const commands = commandsOf(player);
  for (const [id, command] of Object.entries(commands)) {
    element(id).onclick = () => {
      command();
      player.update();
    };
  }
  connectPanel(player);
  connectTimeline(player);
  connectKeys(player, keysOf(player, commands));
  connectGestures(element("scene"), player.view.camera, {
    moved: () => player.update(),
    tapped: (point) => player.select(player.view.bodyAt(point)),
  });
}

/** A small window keeps its room for the scene, and has the rest in the panel. */
function layOut(player) {
  const isSmall = smallWindow.matches;
  element(isSmall ? "extras" : "timeline").append(element("chart"));
  element(isSmall ? "extras" : "heading").append(element("about"));
  drawEnergy(element("energy"));
  player.list.drawTicks();
  player.update();
}

function start(player) {
  const notes = [...run.notes];
  if (player.view.isSketch) notes.push("this browser has no WebGL 2, so bodies are only sketched");
  document.title = run.title || document.title;
  element("title").textContent = document.title;
  element("description").textContent = run.description;
  if (notes.length > 0) element("about").prepend(newElement("p", `Note: ${notes.join("; ")}.`));

  connect(player);
  window.onresize = () => layOut(player);
  darkScheme.onchange = window.onresize;
  layOut(player);
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) player.play();
  document.body.dataset.ready = "true";
}

const thePlayer = new Player(new SceneView(element("scene")));
loadPictures().then(() => start(thePlayer));
