// Which times and pitches are in sight, and where they fall on the canvas.

import { board, written } from "./board.js";
import { announce } from "./state.js";

export const GUTTER = board.layers.length ? 108 : 64; // The parts' names need more room.
export const RULER = 22;
const SHORTEST = 0.4;
const LONGEST = 360;
const LOWEST_SOUND = 40; // Without notes to frame, the spectrogram is shown from about 80 Hz.
const [LOWEST, HIGHEST] = [0, 127];

export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

/** `top` is where the lanes end and the roll begins. */
export const view = { start: 0, span: 1, low: 48, high: 84, width: 0, height: 0, top: RULER };

export const viewEnd = () => view.start + view.span;
export const perSecond = () => (view.width - GUTTER) / view.span;
export const perKey = () => (view.height - view.top) / (view.high - view.low);
export const xOf = (time) => GUTTER + (time - view.start) * perSecond();
export const yOf = (pitch) => view.height - (pitch - view.low) * perKey();
export const timeAt = (x) => clamp(view.start + (x - GUTTER) / perSecond(), 0, board.seconds);
export const pitchAt = (y) => view.low + (view.height - y) / perKey();
export const keyAt = (y) => clamp(Math.round(pitchAt(y)), LOWEST, HIGHEST);

const allowed = (span) => clamp(span, SHORTEST, Math.min(board.seconds, LONGEST));

export function showTimes(start, span = view.span) {
  view.span = allowed(span);
  view.start = clamp(start, 0, board.seconds - view.span);
  announce("view");
}

export function showPitches(low, range = view.high - view.low) {
  range = clamp(range, 12, HIGHEST - LOWEST + 1);
  view.low = clamp(low, LOWEST - 0.5, HIGHEST + 0.5 - range);
  view.high = view.low + range;
  announce("view");
}

export function zoom(factor, about = view.start + view.span / 2) {
  const span = allowed(view.span / factor);
  showTimes(about - ((about - view.start) * span) / view.span, span);
}

export function zoomPitches(factor, about = (view.low + view.high) / 2) {
  const range = clamp((view.high - view.low) / factor, 12, HIGHEST - LOWEST + 1);
  showPitches(about - ((about - view.low) * range) / (view.high - view.low), range);
}

/** Shows up to `span` seconds, and every note's pitch with room above for partials. */
export function fit(span = board.seconds) {
  const pitches = [...new Set(written().map((note) => note.pitch))];
  const [low, high] = pitches.length ? [Math.min(...pitches), Math.max(...pitches)] : [48, 72];
  if (board.transcribed) showPitches(low - 3.5, Math.max(high - low + 14, 36));
  else showPitches(LOWEST_SOUND, board.bands.high - LOWEST_SOUND);
  showTimes(view.start, span);
}

/** Scrolls, if need be, to bring a time and a pitch into sight. */
export function reveal({ start, pitch }) {
  if (start < view.start || start > viewEnd() - view.span / 10) showTimes(start - view.span / 3);
  if (pitch < view.low + 1 || pitch > view.high - 1)
    showPitches(pitch - (view.high - view.low) / 2);
}
