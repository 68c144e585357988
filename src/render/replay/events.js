// The list of events. A run may have thousands, so it holds those around the present one.
/* global run, element, countUpTo, rounded, withUnit, newElement, drawTicks, shareOfRun, clamp */
/* exported EventList, eventTime */
"use strict";

const LISTED_EVENTS = 60;
const TICK_REACH = 12; // in pixels: how far a click may miss a tick

/** Digits that tell the events of a late run apart, as six do those of one that starts at 0. */
const EVENT_DIGITS = 6 + clamp(
  Math.floor(Math.log10(Math.abs(run.end) / (run.end - run.start)) || 0), 0, 10);

const eventTime = ({ time }) => withUnit(rounded(time, EVENT_DIGITS), "s");

class EventList {
  /** `jump` is called with the event that is clicked. */
  constructor(jump) {
    this.jump = jump;
    this.filter(null);
    for (const option of [...element("kinds").options]) {
      const isKind = !["all", "chosen"].includes(option.value);
      if (isKind && !run.events.some(({ kind }) => kind === option.value)) option.remove();
    }
  }

  /** By what the menu says; `body` is the chosen one. */
  filter(body) {
    const { value } = element("kinds");
    this.events = value === "chosen" ? run.eventsOf[body] || []
      : run.events.filter(({ kind }) => value === "all" || kind === value);
    this.first = null; // of those that are listed
    this.current = null;
    this.drawTicks();
  }

  drawTicks() {
    drawTicks(element("ticks"), this.events);
  }

  /** The next event or the last, or undefined. Several may share the time of the `chosen` one. */
  neighbor(direction, time, chosen) {
    const index = this.events.indexOf(chosen);
    if (index >= 0) return this.events[index + direction];
    const earlier = this.events.slice(0, countUpTo(this.events, time))
      .filter((event) => event.time < time);
    return this.events[earlier.length - (direction < 0 ? 1 : 0)];
  }

  /** The event whose tick is at a share of the chart's width, or undefined. */
  tickAt(share, width) {
    const gap = ({ time }) => width * Math.abs(shareOfRun(time) - share);
    return this.events.filter((event) => gap(event) <= TICK_REACH)
      .sort((a, b) => gap(a) - gap(b))[0];
  }

  fill(first) {
    const hadFocus = element("events").contains(document.activeElement);
    this.first = first;
    this.buttons = this.events.slice(first, first + LISTED_EVENTS).map((event) => {
      const button = newElement("button", newElement("span", eventTime(event)), event.text);
      button.onclick = () => this.jump(event);
      if (event.kind === "impact") button.title = `impulse ${withUnit(event.impulse, "N s")}`;
      return button;
    });
    element("events").replaceChildren(...this.buttons);
    return hadFocus;
  }

  /** Marks the chosen event, or else the last that has happened. */
  show(time, chosen) {
    const found = this.events.indexOf(chosen);
    const current = found >= 0 ? found : countUpTo(this.events, time) - 1;
    if (current === this.current) return;
    this.current = current;
    element("count").value = `${current + 1} of ${this.events.length}`;

    const last = Math.max(this.events.length - LISTED_EVENTS, 0);
    const centered = clamp(current - LISTED_EVENTS / 2, 0, last);
    const slack = centered === 0 || centered === last ? 0 : LISTED_EVENTS / 3;
    const isStale = this.first === null || Math.abs(centered - this.first) > slack;
    const hadFocus = isStale && this.fill(centered);
    this.buttons.forEach((button, i) =>
      button.setAttribute("aria-current", this.first + i === current));

    const list = element("events");
    const button = this.buttons[Math.max(current - this.first, 0)];
    if (!button) return;
    if (hadFocus) button.focus({ preventScroll: true });
    const lowest = button.offsetTop + button.offsetHeight - list.clientHeight;
    list.scrollTop = clamp(list.scrollTop, lowest, button.offsetTop);
  }
}
