// The lanes of sections and of each part's bars: their colours, and where else each is played.

import { during } from "./board.js";

export const isStructure = (item) => ["Motif", "Section"].includes(item?.kind);

/** The playing of a recurring pattern that holds a bar, if there is one. */
function patternOf({ layer, start, end }) {
  const middle = (start + end) / 2;
  return during("Pattern", middle, middle).find((each) => each.layer === layer);
}

/** Every playing of a section, or of the pattern that holds a bar, in order. */
export function playings(item) {
  if (item.kind === "Section") return during("Section").filter((each) => each.label === item.label);
  const own = patternOf(item);
  if (!own) return [item];
  return during("Pattern").filter((each) => each.layer === own.layer && each.number === own.number);
}

export const holds = (playing, item) => playing.start <= item.start && item.start < playing.end;

/** The same, from the playing that holds `item` round to the one before it. */
export function playingsFrom(item) {
  const all = playings(item);
  const first = all.findIndex((each) => holds(each, item));
  return [...all.slice(first), ...all.slice(0, first)];
}

/** A test for what is played along with the selected bar or section. */
export function akin(selected) {
  const all = isStructure(selected) ? playings(selected) : [];
  return (item) =>
    item.kind === selected?.kind &&
    item.layer === selected.layer &&
    all.some((each) => holds(each, item));
}

/** Hues a golden angle apart, as in the picture. A bar that is heard only once has none. */
export function colourOf(item) {
  const number =
    item.kind === "Section" ? parseInt(item.label, 36) - 10 : patternOf(item)?.number;
  return number === undefined ? undefined : `hsl(${205 + 137.5 * number} 75% 55%)`;
}
