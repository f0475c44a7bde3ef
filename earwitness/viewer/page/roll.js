// The main canvas, drawn at most once a frame, and only what is in sight.

import { drawGrid, drawHertz, drawKeyboard, drawRuler } from "./axes.js";
import { drawBackdrop } from "./backdrop.js";
import { board, during, tilesDuring } from "./board.js";
import { blank, byId } from "./dom.js";
import { drawLanes } from "./lanes.js";
import { drawDoubts, drawNotes, drawPartials, drawRejected, drawSelection } from "./notes.js";
import { drawWorkings, thenHeard, thenInSight } from "./replay.js";
import { announce, on, state } from "./state.js";
import { colours } from "./theme.js";
import { GUTTER, RULER, view, viewEnd, xOf } from "./view.js";

const canvas = byId("roll");
let waiting = false;

function clipped(pen, left, top, draw) {
  pen.save();
  pen.beginPath();
  pen.rect(left, top, view.width, view.height);
  pen.clip();
  draw();
  pen.restore();
}

function drawLoop(pen, { start, end }) {
  const [left, right] = [xOf(start), xOf(end)];
  pen.fillStyle = colours.note;
  pen.globalAlpha = 0.09;
  pen.fillRect(left, 0, right - left, view.height);
  pen.globalAlpha = 0.8;
  pen.fillRect(left, RULER - 4, right - left, 3);
}

function draw() {
  waiting = false;
  const pen = blank(canvas, view.width, view.height);
  const replaying = state.step !== null;
  const inSight = replaying ? thenInSight : (kind) => during(kind, view.start, viewEnd());
  const tiles = tilesDuring(view.start, viewEnd());
  const notes = inSight("Note");

  clipped(pen, GUTTER, view.top, () => {
    pen.fillStyle = colours.paper;
    pen.fillRect(0, 0, view.width, view.height);
    drawBackdrop(pen, replaying ? tiles.filter(thenHeard) : tiles);
    if (board.transcribed) drawGrid(pen, inSight("Beat"));
    if (replaying) drawWorkings(pen);
    else drawPartials(pen);
    if (state.rejected)
      drawRejected(
        pen,
        notes.filter((note) => !note.stands),
      );
    drawNotes(
      pen,
      notes.filter((note) => note.stands),
    );
    if (replaying) return;
    drawDoubts(pen);
    drawSelection(pen);
  });
  clipped(pen, 0, view.top, () => (board.transcribed ? drawKeyboard : drawHertz)(pen));
  drawRuler(pen);
  drawLanes(pen, inSight);
  pen.fillStyle = colours.line;
  pen.fillRect(0, view.top, view.width, 1);
  const loop = state.sweep ?? state.loop;
  if (loop) clipped(pen, GUTTER, 0, () => drawLoop(pen, loop));
  announce("drawn");
}

on("view board review arrived theme selection lit draft sweep loop solo rejected backdrop step", () => {
  if (!waiting) requestAnimationFrame(draw);
  waiting = true;
});

new ResizeObserver(() => {
  Object.assign(view, { width: canvas.clientWidth, height: canvas.clientHeight });
  announce("view");
}).observe(canvas);
