// The keyboard. One table both does the work and fills the help.

import { board, during } from "./board.js";
import { add, change, reject, save, undo } from "./corrections.js";
import { byId, make } from "./dom.js";
import { seek, toggleLoop, togglePlay } from "./player.js";
import { stepBy } from "./replay.js";
import { live } from "./resources.js";
import { walk } from "./review.js";
import { soloNext } from "./solo.js";
import { set, state } from "./state.js";
import { toggleTheme } from "./theme.js";
import { fit, showTimes, view, zoom, zoomPitches } from "./view.js";
import { addAt } from "./why-not.js";
import { select } from "./why.js";

const NUDGE = 0.02;

const selectedNote = () => (state.selection?.item?.kind === "Note" ? state.selection.item : null);
const onNote = (act) => () => selectedNote() && act(selectedNote());
const altering = (alter) => onNote(() => change(alter));
const inOrder = (a, b) => a.start - b.start || (a.pitch ?? a.row) - (b.pitch ?? b.row);

function selectable(kind, start, end) {
  return during(kind, start, end).filter(
    (item) => item.stands || (state.rejected && ["Note", "Event"].includes(kind)),
  );
}

function along(direction) {
  const { item, at = view.start, pitch = -1 } = state.selection ?? {};
  const from = item ?? { kind: board.transcribed ? "Note" : "Event", start: at, pitch };
  const ahead = selectable(from.kind)
    .filter((each) => inOrder(each, from) * direction > 0)
    .sort(inOrder);
  if (ahead.length) select(ahead.at(direction > 0 ? 0 : -1));
}

function across(direction) {
  const from = selectedNote();
  if (!from) return along(1);
  const steps = (note) => (note.pitch - from.pitch) * direction;
  const others = selectable("Note", from.start + 0.05, from.start + 0.1).filter(
    (note) => steps(note) > 0,
  );
  if (others.length) select(others.sort((a, b) => steps(a) - steps(b))[0]);
}

function vouch() {
  if (selectedNote()) add(selectedNote());
  else if (state.selection?.pitch !== undefined) addAt(state.selection);
}

function jump(time) {
  seek(time);
  showTimes(time);
}

const LOOKING = [
  ["Space", "play or pause", { " ": togglePlay }],
  [
    "1, 2, 3",
    "hear the recording, both, or the notes",
    {
      1: () => set({ hear: board.sound ? "recording" : "notes" }),
      2: () => board.transcribed && set({ hear: board.sound ? "both" : "notes" }),
      3: () => board.transcribed && set({ hear: "notes" }),
    },
  ],
  ["L", "loop the selection", { l: toggleLoop }],
  [
    "← → ↑ ↓",
    "select the note before, after, above or below",
    {
      ArrowLeft: () => along(-1),
      ArrowRight: () => along(1),
      ArrowUp: () => across(1),
      ArrowDown: () => across(-1),
    },
  ],
  ["N, P", "the next or previous doubtful decision", { n: () => walk(1), p: () => walk(-1) }],
  ["S", "solo each part in turn", { s: soloNext }],
  ["R", "show rejected candidates", { r: () => set({ rejected: !state.rejected }) }],
  [
    "+, -, 0",
    "zoom in, out, or to fit",
    {
      "+": () => zoom(1.5),
      "=": () => zoom(1.5),
      "-": () => zoom(1 / 1.5),
      0: () => fit(),
    },
  ],
  [
    "V, Shift+V",
    "zoom pitch in or out",
    { v: () => zoomPitches(1.3), "Shift+v": () => zoomPitches(1 / 1.3) },
  ],
  [
    "Page Up, Page Down",
    "scroll",
    {
      PageUp: () => showTimes(view.start - 0.8 * view.span),
      PageDown: () => showTimes(view.start + 0.8 * view.span),
    },
  ],
  [
    "Home, End",
    "go to the start or the end",
    { Home: () => jump(0), End: () => jump(board.seconds) },
  ],
  [
    ", and .",
    "step back or on through the reasoning",
    { ",": () => stepBy(-1), ".": () => stepBy(1) },
  ],
  [
    "Escape",
    "clear the selection, the loop and the replay",
    {
      Escape: () => set({ selection: null, step: null, ...(state.loop && { loop: null }) }),
    },
  ],
  ["T", "light or dark", { t: toggleTheme }],
  ["?", "this list", { "?": () => byId("keys").showModal() }],
];

const CORRECTING = [
  ["Enter", "it was played: vouch for the note, or add one", { Enter: vouch }],
  ["Delete", "it was not: reject the note", { Delete: onNote(reject), Backspace: onNote(reject) }],
  [
    "Shift+↑ ↓",
    "re-pitch the note",
    {
      "Shift+ArrowUp": altering(({ pitch }) => ({ pitch: pitch + 1 })),
      "Shift+ArrowDown": altering(({ pitch }) => ({ pitch: pitch - 1 })),
    },
  ],
  [
    "Shift+← →",
    "move it by 20 ms",
    {
      "Shift+ArrowLeft": altering(({ start, end }) => ({ start: start - NUDGE, end: end - NUDGE })),
      "Shift+ArrowRight": altering(({ start, end }) => ({
        start: start + NUDGE,
        end: end + NUDGE,
      })),
    },
  ],
  [
    "[ and ]",
    "shorten or lengthen it",
    {
      "[": altering(({ end }) => ({ end: end - NUDGE })),
      "]": altering(({ end }) => ({ end: end + NUDGE })),
    },
  ],
  ["Ctrl+Z, Ctrl+S", "undo; save", { "Ctrl+z": undo, "Ctrl+s": save }],
];

const table = live && board.transcribed ? [...LOOKING, ...CORRECTING] : LOOKING;
const bindings = new Map(table.flatMap(([, , keys]) => Object.entries(keys)));

byId("keys")
  .querySelector("dl")
  .append(...table.flatMap(([keys, does]) => [make("dt", {}, keys), make("dd", {}, does)]));

/** Whether the control that has the focus needs this key itself. */
function takenBy(target, key) {
  if (target.closest("dialog, select, input[type=text]")) return true;
  if (target.matches("input[type=range]")) return /^(Arrow|Page|Home|End)/.test(key);
  return target.matches("button, summary, input") && (key === " " || key === "Enter");
}

addEventListener("keydown", (event) => {
  // AltGr types symbols such as [ on many layouts, and shows as Ctrl and Alt together.
  const symbol = /^[^a-z]$/i.test(event.key);
  if (takenBy(event.target, event.key) || (event.altKey && !symbol)) return;
  const control = (event.ctrlKey && !event.altKey) || event.metaKey ? "Ctrl+" : "";
  const shift = event.shiftKey && !symbol ? "Shift+" : "";
  const act = bindings.get(
    control + shift + (event.key.length > 1 ? event.key : event.key.toLowerCase()),
  );
  if (!act) return;
  event.preventDefault();
  // A key that is held down would pile up corrections faster than they can be judged.
  if (!event.repeat || !CORRECTING.some(([, , keys]) => Object.values(keys).includes(act))) act();
});

// After a click, Space should play, and not press the same button again.
addEventListener("click", (event) => {
  if (event.detail && event.target.closest("button")) document.activeElement.blur();
});
addEventListener("change", (event) => event.target.matches("select") && event.target.blur());
