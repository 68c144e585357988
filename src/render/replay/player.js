// The clock, and what is chosen.
/* global run, cast, element, countUpTo, rounded, withUnit, showState, showEnergy, shareOfRun,
   EventList, eventTime, clamp */
/* exported Player, SLIDER_STEPS */
"use strict";

const MOST_DOUBLINGS = 10;
const SLIDER_STEPS = 100000;

/** Enough to tell one frame's time from the next, and the same for all, so that it stands still. */
const TIME_DECIMALS = clamp(
  Math.ceil(0.3 - Math.log10((run.end - run.start) / run.frames.length || 1)), 0, 100);

class Player {
  constructor(view) {
    this.view = view;
    this.list = new EventList((event) => this.jumpTo(event));
    this.clock = run.start;
    this.doublings = 0;
    this.selected = null; // a body
    this.event = null; // the one that was jumped to
    this.isPlaying = false;
    this.isHeld = false; // by the slider
    this.request = null; // of the next animation frame
    this.drawnAt = []; // the browser's times at the frames of the last second
  }

  get speed() {
    return run.speed * 2 ** this.doublings;
  }

  get frame() {
    return countUpTo(run.frames, this.clock) - 1;
  }

  /** The time that shows. Where turns are missing, the way between frames is a guess: it makes
      playing smooth, but a pause shows the last frame. */
  get time() {
    const isFree = run.motion.hasEveryTurn || this.isPlaying || this.event;
    return isFree ? this.clock : run.frames[this.frame].time;
  }

  /** The readouts change at once, and the scene at the next animation frame. */
  update() {
    const { time, event } = this;
    const clock = event ? eventTime(event) : withUnit(time.toFixed(TIME_DECIMALS), "s");
    element("time").value = `t = ${clock}`;
    element("frame").value = `frame ${this.frame} of ${run.frames.length - 1}`;
    element("speed").value = `${rounded(this.speed, 3)}\u00d7`;
    element("play").textContent = this.isPlaying ? "Pause" : "Play";
    if (!this.isPlaying) element("rate").value = "paused";
    if (!this.isHeld) element("slider").value = SLIDER_STEPS * shareOfRun(this.clock);
    showState(this.selected, time);
    showEnergy(time);
    this.list.show(time, event);
    this.request = this.request || requestAnimationFrame((now) => this.tick(now));
  }

  tick(now) {
    if (this.isPlaying) this.advance(now);
    this.request = this.isPlaying ? requestAnimationFrame((next) => this.tick(next)) : null;
    const boxes = [...document.querySelectorAll("[type=checkbox]")];
    const shown = Object.fromEntries(boxes.map(({ id, checked }) => [id, checked]));
    this.view.draw(this.time, shown, this.selected, this.event);
  }

  /** A tab that was hidden, or a slow machine, goes on from where it was. */
  advance(now) {
    const longestLeap = 250; // ms
    const [last = now] = this.drawnAt.slice(-1);
    this.drawnAt = [...this.drawnAt.filter((then) => then === last || now - then < 1000), now];
    const rate = (1000 * (this.drawnAt.length - 1)) / (now - this.drawnAt[0]);
    element("rate").value = `${Math.round(rate || 0)} fps`;
    if (this.isHeld) return;
    const clock = this.clock + (this.speed * Math.min(now - last, longestLeap)) / 1000;
    this.isPlaying = clock < run.end;
    this.seek(clock);
  }

  seek(time, event = null) {
    this.clock = clamp(time, run.start, run.end);
    this.event = event;
    this.update();
  }

  seekShare(share) {
    this.seek(share < 1 ? run.start + share * (run.end - run.start) : run.end);
  }

  /** To the next frame or the last. */
  step(direction) {
    const isPastFrame = this.time > run.frames[this.frame].time;
    const frame = this.frame + (direction < 0 && isPastFrame ? 0 : direction);
    this.isPlaying = false;
    this.seek(run.frames[clamp(frame, 0, run.frames.length - 1)].time);
  }

  jumpTo(event) {
    if (!event) return;
    this.isPlaying = false;
    this.seek(event.time, event);
  }

  stepEvent(direction) {
    this.jumpTo(this.list.neighbor(direction, this.time, this.event));
  }

  restart() {
    if (this.clock === run.end) this.play();
    else this.seek(run.start);
  }

  play() {
    this.isPlaying = true;
    this.drawnAt = [];
    this.seek(this.clock === run.end ? run.start : this.clock);
  }

  playOrPause() {
    this.isPlaying = !this.isPlaying;
    if (this.isPlaying) this.play();
    else this.update();
  }

  changeSpeed(doublings) {
    this.doublings = clamp(this.doublings + doublings, -MOST_DOUBLINGS, MOST_DOUBLINGS);
    this.update();
  }

  /** A body, or null for none. */
  select(body) {
    this.selected = body;
    this.view.camera.follow(null);
    element("bodies").selectedIndex = body === null ? 0 : body + 1;
    if (body !== null) element("panel").scrollTop = 0;
    this.filterEvents();
  }

  selectNext(direction) {
    const count = cast.bodies.length;
    const from = this.selected === null ? Math.min(-direction, 0) : this.selected;
    if (count > 0) this.select((from + direction + count) % count);
  }

  filterEvents() {
    this.list.filter(this.selected);
    this.update();
  }
}
