// Colours are [red, green, blue, opacity], the first three up to 255, as in color.hpp.
/* global run, stage, painting, lerp, clamp */
/* exported WHITE, BLACK, darkScheme, css, faded, mix, isLight, speedColor, themed, inks,
   cssVariable */
"use strict";

const WHITE = [255, 255, 255, 1];
const BLACK = [0, 0, 0, 1];
const DARK_PAPER = [22, 25, 31, 1];
const DARK_INK = [37, 43, 53, 1];

const darkScheme = matchMedia("(prefers-color-scheme: dark)");

const css = ([red, green, blue, opacity]) => `rgba(${red}, ${green}, ${blue}, ${opacity})`;
const faded = ([red, green, blue, opacity], factor) => [red, green, blue, opacity * factor];
const mix = (from, to, share) => [...lerp(from, to, share).slice(0, 3), from[3]];
const isLight = ([red, green, blue, opacity]) =>
  opacity < 0.5 || 0.3 * red + 0.59 * green + 0.11 * blue > 160;
const cssVariable = (name) => getComputedStyle(document.body).getPropertyValue(name);

function speedColor(speed) {
  const colors = painting.speedColors;
  const place = clamp(speed / run.topSpeed, 0, 1) * (colors.length - 1);
  const below = Math.min(Math.floor(place), colors.length - 2);
  return mix(colors[below], colors[below + 1], place - below);
}

/** A colour that was chosen for white paper. On dark paper it keeps its hue, and not its light. */
function themed(color) {
  if (!darkScheme.matches || stage.isDark) return color;
  const levels = color.slice(0, 3);
  const shift = 255 - Math.max(...levels) - Math.min(...levels);
  const lifted = (level, i) => DARK_PAPER[i] + (level + shift) * (1 - DARK_PAPER[i] / 255);
  return [...levels.map(lifted), color[3]];
}

/** For marks on the scenery, and around their text. */
const inks = () => (stage.isDark || darkScheme.matches
  ? { ink: WHITE, halo: faded(BLACK, 0.6) }
  : { ink: DARK_INK, halo: faded(WHITE, 0.85) });
