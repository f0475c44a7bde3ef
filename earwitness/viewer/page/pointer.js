// The mouse and the finger, on the roll.

import { board, during, eventAt, noteAt, partOf } from "./board.js";
import { change } from "./corrections.js";
import { byId } from "./dom.js";
import { eventPlaceAt, laneItemAt } from "./lanes.js";
import { play, seek } from "./player.js";
import { live } from "./resources.js";
import { on, set, state } from "./state.js";
import { isStructure, playingsFrom } from "./structure.js";
import {
  GUTTER,
  RULER,
  keyAt,
  perKey,
  perSecond,
  pitchAt,
  showPitches,
  showTimes,
  timeAt,
  view,
  xOf,
  yOf,
  zoom,
  zoomPitches,
} from "./view.js";
import { addAt } from "./why-not.js";
import { clock, hertz, nameOf, noteName, percent } from "./words.js";

const [canvas, tip] = [byId("roll"), byId("tip")];
const SLOP = 4; // Pixels by which a click may miss, or wander before it is a drag.
const SHORTEST_NOTE = 0.02;

let drag = null;

const point = (event) => ({ x: event.offsetX, y: event.offsetY });
const inRoll = ({ x, y }) => x >= GUTTER && y >= view.top;

function itemAt({ x, y }) {
  if (x < GUTTER || state.step !== null) return undefined;
  if (y < view.top) return laneItemAt(x, y);
  const off = (note) => Math.abs(yOf(note.pitch) - y);
  const beside = (note) => Math.max(xOf(note.start) - x, x - xOf(note.end), 0);
  return during("Note", timeAt(x - 2), timeAt(x + 2))
    .filter((note) => (note.stands || state.rejected) && off(note) <= Math.max(perKey() / 2, 3))
    .sort((a, b) => b.stands - a.stands || off(a) - off(b) || beside(a) - beside(b))[0];
}

/** Which part of a note is under the pointer, if it can be corrected. */
function grip(item, x) {
  if (!live || item?.kind !== "Note" || !item.stands) return null;
  const reach = Math.min(6, (xOf(item.end) - xOf(item.start)) / 4);
  return x > xOf(item.end) - reach ? "end" : x < xOf(item.start) + reach ? "start" : "whole";
}

function dragged({ item, held, from }, to) {
  const seconds = timeAt(to.x) - timeAt(from.x);
  if (held === "end") return { end: Math.max(item.end + seconds, item.start + SHORTEST_NOTE) };
  const shift = Math.max(seconds, -item.start);
  if (held === "start") return { start: Math.min(item.start + shift, item.end - SHORTEST_NOTE) };
  // A hand that means only to re-pitch a note still wavers sideways.
  const moved = Math.abs(to.x - from.x) > 2 * SLOP ? shift : 0;
  return {
    start: item.start + moved,
    end: item.end + moved,
    pitch: item.pitch + keyAt(to.y) - keyAt(from.y),
  };
}

const between = (a, b) => ({ start: timeAt(Math.min(a.x, b.x)), end: timeAt(Math.max(a.x, b.x)) });

const height = (y) =>
  board.transcribed ? noteName(keyAt(y)) : `${Math.round(hertz(pitchAt(y)))} Hz`;

function hover(at) {
  const item = itemAt(at);
  const cursors = { whole: "grab", start: "ew-resize", end: "ew-resize" };
  canvas.style.cursor = cursors[grip(item, at.x)] ?? (item || at.y < RULER ? "pointer" : "default");
  tip.hidden = !item && !inRoll(at);
  tip.textContent = item
    ? [nameOf(item), partOf(item), percent(item.belief)].filter(Boolean).join(" · ")
    : `${height(at.y)} · ${clock(timeAt(at.x), 2)}`;
  const x = Math.min(at.x + 14, view.width - tip.offsetWidth - 4);
  tip.style.translate = `${x}px ${Math.min(at.y + 16, view.height - 30)}px`;
}

function click(at, item) {
  if (at.x >= GUTTER && at.y < RULER) return seek(timeAt(at.x));
  const pitch = board.transcribed ? keyAt(at.y) : undefined;
  const place = inRoll(at) ? { at: timeAt(at.x), pitch } : eventPlaceAt(at.x, at.y);
  item ??= place && (place.pitch === undefined ? eventAt(place) : noteAt(place.at, pitch));
  set({ selection: item ? { item } : place || null, step: null });
  if (isStructure(item)) play(...playingsFrom(item));
}

canvas.onpointerdown = (event) => {
  if (event.button) return;
  const from = point(event);
  const item = itemAt(from);
  const pans = from.x < GUTTER || (event.pointerType === "touch" && from.y > RULER);
  drag = { from, item, pans, held: !pans && grip(item, from.x), start: view.start, low: view.low };
  canvas.setPointerCapture(event.pointerId);
};

canvas.onpointermove = (event) => {
  const to = point(event);
  if (!drag) return hover(to);
  drag.moved ||= Math.hypot(to.x - drag.from.x, to.y - drag.from.y) > SLOP;
  if (!drag.moved) return;
  tip.hidden = true;
  if (drag.from.x < GUTTER) showPitches(drag.low + (to.y - drag.from.y) / perKey());
  else if (drag.pans) showTimes(drag.start - (to.x - drag.from.x) / perSecond());
  else if (drag.held) set({ draft: { ...drag.item, ...dragged(drag, to) } });
  else set({ sweep: between(drag.from, to) });
};

canvas.onpointerup = () => {
  if (!drag) return;
  const [{ moved, from, item }, { draft, sweep }] = [drag, state];
  drag = null;
  if (!moved) return click(from, item);
  if (sweep) return set({ sweep: null, loop: sweep.end - sweep.start > 0.05 ? sweep : null });
  if (!draft) return;
  set({ selection: { item } });
  if (["start", "end", "pitch"].some((name) => draft[name] !== item[name]))
    change(() => draft, item);
  else set({ draft: null });
};

canvas.onpointercancel = () => {
  drag = null;
  set({ draft: null, sweep: null });
};

canvas.onpointerleave = () => (tip.hidden = true);
on("view step board", canvas.onpointerleave);

canvas.ondblclick = (event) => {
  const at = point(event);
  if (live && board.transcribed && inRoll(at) && !itemAt(at)?.stands)
    addAt({ at: timeAt(at.x), pitch: keyAt(at.y) });
};

canvas.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    const { x, y } = point(event);
    const larger = Math.abs(event.deltaX) > Math.abs(event.deltaY) ? event.deltaX : event.deltaY;
    const pixels = larger * (event.deltaMode ? 30 : 1);
    const zooming = event.ctrlKey || event.metaKey;
    // A pinch sends many small steps, and a wheel a few large ones.
    const factor = Math.exp((-Math.sign(pixels) * Math.min(Math.abs(pixels), 30)) / 100);
    if (x < GUTTER && zooming) zoomPitches(factor, pitchAt(y));
    else if (x < GUTTER) showPitches(view.low - pixels / perKey() / 2);
    else if (zooming) zoom(factor, timeAt(x));
    else showTimes(view.start + pixels / perSecond());
  },
  { passive: false },
);
