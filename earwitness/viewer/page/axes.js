// The ruler, the keyboard and the grid.

import { state } from "./state.js";
import { colours, font } from "./theme.js";
import { GUTTER, RULER, keyAt, perKey, perSecond, view, viewEnd, xOf, yOf } from "./view.js";
import { clock, isBlack, noteName, pitchOf } from "./words.js";

const STEPS = [0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120];
const KEY_WIDTH = 30;

function keysInSight() {
  const lowest = keyAt(view.height);
  return Array.from({ length: keyAt(view.top) - lowest + 1 }, (_, n) => lowest + n);
}

export function drawRuler(pen) {
  const step = STEPS.find((each) => each * perSecond() > 70) ?? 300;
  Object.assign(pen, { font: font(10.5), textAlign: "left", textBaseline: "middle" });
  for (let n = Math.ceil(view.start / step); n * step <= viewEnd(); n++) {
    const x = Math.round(xOf(n * step));
    pen.fillStyle = colours.line;
    pen.fillRect(x, 5, 1, RULER - 9);
    pen.fillStyle = colours.muted;
    pen.fillText(clock(n * step, step < 0.1 ? 2 : step < 1 ? 1 : 0), x + 5, RULER / 2 + 1);
  }
}

export function drawGrid(pen, beats) {
  pen.fillStyle = colours.ink;
  pen.globalAlpha = 0.09;
  for (const pitch of keysInSight()) {
    if (pitch % 12 === 0) pen.fillRect(GUTTER, Math.round(yOf(pitch - 0.5)), view.width, 1);
  }
  const crowded = beats.length > view.width / 12;
  for (const beat of beats) {
    const downbeat = beat.label === "1";
    if (crowded && !downbeat) continue;
    pen.globalAlpha = downbeat && !crowded ? 0.17 : 0.05;
    pen.fillRect(Math.round(xOf(beat.start)), view.top, 1, view.height);
  }
  pen.globalAlpha = 1;
}

/** In place of the keyboard, on a board that has no notes. */
export function drawHertz(pen) {
  Object.assign(pen, { font: font(10.5), textAlign: "right", textBaseline: "middle" });
  pen.fillStyle = colours.muted;
  for (const hz of [50, 100, 200, 500, 1000, 2000, 5000, 10000]) {
    const y = Math.round(yOf(pitchOf(hz)));
    pen.fillText(hz < 1000 ? `${hz} Hz` : `${hz / 1000} kHz`, GUTTER - 9, y);
    pen.fillRect(GUTTER - 5, y, 5, 1);
  }
}

export function drawKeyboard(pen) {
  const chosen = (state.draft ?? state.selection?.item ?? state.selection)?.pitch;
  const left = GUTTER - KEY_WIDTH;
  pen.fillStyle = colours.whiteKey;
  pen.fillRect(left, view.top, KEY_WIDTH, view.height);
  Object.assign(pen, { textAlign: "right", textBaseline: "middle" });
  for (const pitch of keysInSight()) {
    // White keys part behind each black key, and below every C and F.
    pen.fillStyle = "#8888";
    if (isBlack(pitch)) pen.fillRect(left, Math.round(yOf(pitch)), KEY_WIDTH, 1);
    else if (!isBlack(pitch + 11)) pen.fillRect(left, Math.round(yOf(pitch - 0.5)), KEY_WIDTH, 1);
    if (isBlack(pitch) || pitch === chosen) {
      pen.fillStyle = pitch === chosen ? colours.lit : colours.blackKey;
      pen.fillRect(
        left,
        yOf(pitch + 0.45),
        KEY_WIDTH * (isBlack(pitch) ? 0.62 : 1),
        perKey() * 0.9,
      );
    }
    if (pitch === chosen || (pitch % 12 === 0 && !(Math.abs(pitch - chosen) * perKey() < 11))) {
      pen.font = font(10.5, pitch === chosen ? 700 : 400);
      pen.fillStyle = pitch === chosen ? colours.ink : colours.muted;
      pen.fillText(noteName(pitch), left - 4, yOf(pitch));
    }
  }
  pen.fillStyle = colours.line;
  pen.fillRect(left - 1, view.top, 1, view.height);
  pen.fillRect(GUTTER - 1, view.top, 1, view.height);
}
