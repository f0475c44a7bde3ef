// Sending corrections, and taking in what the board then believes.

import { board, during, evidence, noteAt, shelve } from "./board.js";
import { toast } from "./dom.js";
import { updateLanes } from "./lanes.js";
import { json, post } from "./resources.js";
import { announce, set, state } from "./state.js";

let queue = Promise.resolve();

/** The hypothesis that now holds the place of one that may have been replaced. */
function successor({ kind, start, end, pitch }) {
  const same = during(kind, start, start).filter(
    (item) => item.start === start && item.pitch === pitch,
  );
  const rank = (item) => 2 * item.stands + (item.end === end);
  return (
    same.sort((a, b) => rank(b) - rank(a))[0] ??
    (kind === "Note" ? noteAt(start, pitch) : undefined)
  );
}

function takeIn(update, select = state.selection?.item) {
  if (update.version === board.version) return;
  shelve(update);
  evidence.clear();
  updateLanes(Object.keys(update.kinds));
  const item = select && successor(select);
  set({ selection: item ? { item } : select ? null : state.selection, step: null, draft: null });
  announce("board");
}

/** Runs `request` after those before it, so that it builds on what they did. */
function inTurn(request) {
  const done = queue.then(request).catch((error) => toast(error.message, { error: true }));
  queue = done.then(() => set({ draft: null }));
  return done;
}

let reviewing;

/** Ranking every decision takes longer on a long board, so it waits for a pause. */
function reviewSoon() {
  clearTimeout(reviewing);
  reviewing = setTimeout(async () => {
    board.review = await json("review");
    announce("review");
  }, 250);
}

/** `choose` gives the request, and what to select afterwards, once the earlier ones are done. */
function correct(choose) {
  clearTimeout(reviewing);
  return inTurn(async () => {
    const [request, select] = choose();
    const { report, ...update } = await post("correct", { ...request, version: board.version });
    takeIn(update, select);
    toast(report[0], { details: report.slice(1) });
  }).then(reviewSoon);
}

/** With its time, the server need not search the whole board for an id. */
const named = ({ id, start }) => ({ id, at: start });
const times = ({ start, end, pitch }) => ({ onset: start, offset: end, pitch });

/** The times as the board will round them, so that the new note can be found again. */
const placed = (note) => {
  const [start, end] = [note.start, note.end].map((time) => Number(time.toFixed(3)));
  return { kind: "Note", start, end, pitch: note.pitch };
};

export const add = (note) =>
  correct(() => [{ action: "add", ...times(placed(note)) }, placed(note)]);
export const reject = (note) => correct(() => [{ action: "reject", ...named(note) }]);
export const relabel = (chord, label) =>
  correct(() => [{ action: "relabel", ...named(chord), label }]);
export const assign = (note, part) => correct(() => [{ action: "assign", ...named(note), part }]);
export const accept = (offer) => correct(() => [{ action: "accept", offer }]);
export const undo = () => correct(() => [{ action: "undo" }]);

/** Changes a note into `alter(note)`: by default the selected one, so that nudges add up. */
export function change(alter, given) {
  return correct(() => {
    const note = given ?? state.selection.item;
    const wanted = placed({ ...note, ...alter(note) });
    return [{ action: "change", ...named(note), ...times(wanted) }, wanted];
  });
}

export const save = () => inTurn(async () => toast(`Saved ${(await post("save", {})).name}`));

/** Takes in corrections that were made elsewhere. */
export function refresh() {
  return inTurn(async () => {
    const { version } = board;
    takeIn(await post("refresh", { version }));
    if (board.version !== version) reviewSoon();
  });
}
