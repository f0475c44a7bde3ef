// The buttons, and the text around the roll.

import { SPECTROGRAM } from "./backdrop.js";
import { board } from "./board.js";
import { save, undo } from "./corrections.js";
import { byId, fill, make, press } from "./dom.js";
import { toggleLoop, togglePlay } from "./player.js";
import { resource } from "./resources.js";
import { toggleSolo } from "./solo.js";
import { on, set, state } from "./state.js";
import { colours, nthColour, toggleTheme } from "./theme.js";
import { fit, zoom } from "./view.js";
import { count, spaced } from "./words.js";

async function downloadMidi() {
  const href = URL.createObjectURL(await (await resource("midi")).blob());
  make("a", { href, download: `${board.name}.mid` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const clicks = {
  play: togglePlay,
  loop: toggleLoop,
  rejected: () => set({ rejected: !state.rejected }),
  "zoom-in": () => zoom(1.5),
  "zoom-out": () => zoom(1 / 1.5),
  fit: () => fit(),
  theme: toggleTheme,
  help: () => byId("keys").showModal(),
  midi: downloadMidi,
  undo,
  save,
};
for (const [id, act] of Object.entries(clicks)) byId(id).onclick = () => act();

for (const button of document.querySelectorAll("[data-hear]")) {
  const { hear } = button.dataset;
  button.disabled = !board.sound && hear !== "notes";
  button.onclick = () => set({ hear });
  on("hear", () => press(button, state.hear === hear));
}

fill(
  byId("backdrop"),
  board.sound && new Option("Spectrogram", SPECTROGRAM),
  board.listeners.map((witness, n) => new Option(`What ${spaced(witness)} hears`, n)),
  new Option("No backdrop", ""),
);
byId("backdrop").onchange = (event) => set({ backdrop: event.target.value });

byId("notice").hidden = !board.notice;
byId("notice").textContent = board.notice;

addEventListener("pointerdown", (event) => {
  if (!byId("lanes").contains(event.target)) byId("lanes").open = false;
});

function legend() {
  const key = (shape, colour, text) =>
    make("span", {}, make(shape, { style: { "--colour": colour } }), text);
  if (state.step !== null && board.transcribed) {
    const proposals = board.proposers.map((name, n) =>
      key("i.thin", nthColour(n + 1), spaced(name)),
    );
    return [key("i.thin", colours.muted, "partials"), key("i", colours.lit, "series"), proposals];
  }
  const { parts } = board.review;
  const soloist = (part, n) =>
    make(
      "button",
      {
        title: "Solo this part (S)",
        ariaPressed: String(part === state.solo),
        onclick: () => toggleSolo(part),
      },
      key("i", nthColour(n), part),
    );
  return [
    parts.length > 1
      ? parts.map(soloist)
      : key("i.ramp", colours.note, "doubtful to sure"),
    state.rejected && key("i.dashed", colours.ink, "rejected"),
    board.transcribed && key("i.dot", colours.lit, "check first"),
  ];
}

on("step review rejected solo theme", () => fill(byId("legend"), legend()));
on("loop", () => press(byId("loop"), state.loop));
on("rejected", () => press(byId("rejected"), state.rejected));
on("review", () => {
  const { notes, facts, corrections } = board.review;
  const corrected = corrections ? [count(corrections, "correction")] : [];
  const counted = board.transcribed ? [count(notes, "note")] : [];
  byId("facts").textContent = [...counted, ...facts, ...corrected].join("  ·  ");
  byId("undo").disabled = !corrections;
});
