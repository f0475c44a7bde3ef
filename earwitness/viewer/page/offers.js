// "In the repeats too?": corrections that are offered for the bars that repeat a corrected one.

import { board, during } from "./board.js";
import { accept } from "./corrections.js";
import { byId, fill, make } from "./dom.js";
import { aroundSelection, play } from "./player.js";
import { on, set } from "./state.js";
import { reveal } from "./view.js";
import { percent } from "./words.js";

/** Selects the note or chord that would change, or the place of a new note, and plays it. */
function visit({ onset, pitch, target }) {
  const item = during(pitch === null ? "Chord" : "Note").find(({ id }) => id === target);
  set({ selection: item ? { item } : { at: onset, pitch }, step: null });
  reveal(item ?? { start: onset, pitch });
  play(aroundSelection());
}

const line = (offer) =>
  make(
    "li",
    {},
    make(
      "button.link",
      { onclick: () => visit(offer), title: `See and hear it: ${percent(offer.likeness)} alike` },
      `Bar ${offer.bar}: ${offer.text}`,
    ),
    make("button", { onclick: () => accept(offer.id) }, "Accept"),
  );

on("review", () => {
  const { offers } = board.review;
  byId("offers").hidden = !offers.length;
  fill(byId("offers").querySelector("ul"), offers.map(line));
});
byId("accept-all").onclick = () => accept("all");
