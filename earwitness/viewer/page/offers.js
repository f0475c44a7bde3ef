// "In the repeats too?": corrections that are offered for the bars that repeat a corrected one.

import { board } from "./board.js";
import { accept } from "./corrections.js";
import { byId, fill, make } from "./dom.js";
import { play } from "./player.js";
import { on, set } from "./state.js";
import { reveal } from "./view.js";
import { percent } from "./words.js";

function visit({ onset, offset, pitch }) {
  const stretch = { start: Math.max(onset - 0.4, 0), end: Math.min(offset + 0.3, board.seconds) };
  reveal({ start: onset, pitch: pitch ?? undefined });
  set({ draft: pitch === null ? null : { kind: "Note", start: onset, end: offset, pitch } });
  play(stretch);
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
