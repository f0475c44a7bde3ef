// The board's notes and lanes, kept by tile, so that a correction replaces only what it touched.

import { Cache, json, resource } from "./resources.js";

export const board = await json("outline");

const shelves = new Map();

/** Columns as one object a row. */
export function rows(columns, shared = {}) {
  const names = Object.keys(columns);
  return columns.start.map((_, row) => {
    const item = { ...shared };
    for (const name of names) item[name] = columns[name][row];
    return item;
  });
}

/** Takes in `{ kind: { tile: columns } }`, which is the `whole` board or what changed of it. */
export function shelve({ kinds, whole, version, steps }) {
  Object.assign(board, { version, steps });
  if (whole) shelves.clear();
  for (const [kind, tiles] of Object.entries(kinds)) {
    if (!shelves.has(kind)) shelves.set(kind, []);
    for (const [tile, columns] of Object.entries(tiles)) {
      const items = rows(columns, { kind });
      const reach = items.reduce((most, item) => Math.max(most, item.end), -Infinity);
      shelves.get(kind)[tile] = { items, reach };
    }
  }
}

/** The hypotheses of a kind that touch a stretch of time, rejected or not, by start. */
export function during(kind, start = -Infinity, end = Infinity) {
  const found = [];
  for (const tile of shelves.get(kind) ?? []) {
    if (!tile || tile.reach < start) continue;
    if (tile.items[0]?.start > end) break;
    for (const item of tile.items) if (item.start <= end && item.end >= start) found.push(item);
  }
  return found;
}

export const written = (start, end) => during("Note", start, end).filter((note) => note.stands);

/** A note's part, if there are several to tell apart. */
export const partOf = (note) =>
  board.review.parts.length > 1 ? board.review.part[note.id] : undefined;

export const tileAt = (time) =>
  Math.max(0, Math.min(Math.floor(time / board.tile), board.tiles - 1));

export function tilesDuring(start, end) {
  return Array.from({ length: tileAt(end) - tileAt(start) + 1 }, (_, n) => tileAt(start) + n);
}

/** The note that a question about a time and a pitch means, as `earwitness why` chooses it. */
export function noteAt(at, pitch) {
  const near = during("Note", at, at + board.early).filter((note) => note.pitch === pitch);
  return near.sort(
    (a, b) => b.stands - a.stands || Math.abs(a.start - at) - Math.abs(b.start - at),
  )[0];
}

/** The event that a question about a time and perhaps a class means: one that stands, if any. */
export function eventAt({ at, label }) {
  const here = during("Event", at, at).filter((event) => !label || event.label === label);
  return here.sort((a, b) => b.stands - a.stands || b.belief - a.belief)[0];
}

export const evidence = new Cache(12, (tile) => json(`evidence/${tile}`));

/** By `listener/tile`, both numbers: a byte for each frame and key. It is empty where the witness did not listen. */
export const pitchMaps = new Cache(60, async (key) => {
  return new Uint8Array(await (await resource(`map/${key}`)).arrayBuffer());
});

shelve(board);
