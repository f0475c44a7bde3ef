// The whole recording in miniature, which is also the scroll bar.

import { board, during, written } from "./board.js";
import { blank, byId } from "./dom.js";
import { colourOf } from "./notes.js";
import { on } from "./state.js";
import { colours } from "./theme.js";
import { showTimes, view } from "./view.js";

const strip = byId("overview");
const MOST_DRAWN = 6000; // More would only paint the same pixels again.

function draw() {
  const { clientWidth: width, clientHeight: height } = strip;
  const pen = blank(strip.firstElementChild, width, height);
  const notes = written();
  const pitches = [...new Set(notes.map((note) => note.pitch))];
  const [low, high] = [Math.min(...pitches) - 2, Math.max(...pitches) + 2];
  const scale = width / board.seconds;
  pen.globalAlpha = 0.55;
  for (let n = 0; n < notes.length; n += Math.ceil(notes.length / MOST_DRAWN)) {
    const { start, end, pitch } = notes[n];
    pen.fillStyle = colourOf(notes[n]);
    const y = 3 + ((high - pitch) / (high - low)) * (height - 8);
    pen.fillRect(start * scale, y, Math.max((end - start) * scale - 1, 1), 1.5);
  }
  const { classes } = board.events;
  pen.fillStyle = colours.note;
  for (const { start, end, label, stands } of board.transcribed ? [] : during("Event")) {
    const y = 3 + ((classes.indexOf(label) + 0.5) / classes.length) * (height - 8);
    if (stands) pen.fillRect(start * scale, y, Math.max((end - start) * scale - 1, 1), 2);
  }
  pen.globalAlpha = 1;
  pen.fillStyle = colours.lit;
  for (const { start } of board.review.doubtful) pen.fillRect(start * scale - 1, height - 5, 3, 5);
}

function scroll(event) {
  if (event.type === "pointerdown") strip.setPointerCapture(event.pointerId);
  if (!strip.hasPointerCapture(event.pointerId)) return;
  showTimes((event.offsetX / strip.clientWidth) * board.seconds - view.span / 2);
}

strip.onpointerdown = strip.onpointermove = scroll;
new ResizeObserver(draw).observe(strip);
on("review theme", draw);
on("drawn", () => {
  const share = (seconds) => `${(100 * seconds) / Math.max(board.seconds, view.span)}%`;
  Object.assign(byId("window").style, { left: share(view.start), width: share(view.span) });
});
