// The side panel, which answers for whatever is selected.

import { board } from "./board.js";
import { byId, fill, make } from "./dom.js";
import { on, set, state } from "./state.js";
import { whyNoEvent } from "./why-no-event.js";
import { whyNot } from "./why-not.js";
import { why } from "./why.js";

function welcome() {
  const hint = (selector, what, then) =>
    make(selector, {}, make("b", {}, what), make("span.muted", {}, then));
  const events = board.events.classes.length && [
    hint("div.hint", "Click an event", "See what speaks for it, and which example it is like."),
    hint("div.hint", "Click beside one", "See why that sound was not heard there."),
  ];
  const loop = hint("div.hint", "Drag across the spectrogram", "Loop that stretch.");
  if (!board.transcribed) return [make("h2", {}, "Ask why"), events, loop];
  return [
    make("h2", {}, "Ask why"),
    events,
    hint(
      "div.hint",
      "Click a note",
      "Its partials light up, and the witnesses give their evidence.",
    ),
    board.layers.length &&
      hint("div.hint", "Click a lettered bar", "Hear its pattern, and then each of its repeats."),
    hint("div.hint", "Click an empty place", "See why no note was written there."),
    hint(
      "div.hint",
      "Drag across the roll",
      "Loop that stretch, and compare the notes with the recording.",
    ),
    hint(
      "div.hint.live",
      "Drag a note, or double-click",
      "Correct it or add one, and the board reasons again.",
    ),
    hint("div.hint", "Press Replay", "Watch the reasoning, from the spectrum up to the notes."),
  ];
}

function answer(selection) {
  if (selection.item) return why(selection.item);
  return selection.pitch === undefined ? whyNoEvent(selection) : whyNot(selection);
}

let answered;

on("selection step review", async () => {
  const { selection } = state;
  if (state.step !== null) return;
  if (selection !== answered) set({ lit: [] });
  else if (document.activeElement.matches("#evidence input")) return; // Keep what is being typed.
  answered = selection;
  const { content, lit } = selection ? await answer(selection) : { content: welcome(), lit: [] };
  if (state.selection !== selection || state.step !== null) return;
  fill(byId("evidence"), content);
  set({ lit });
});
