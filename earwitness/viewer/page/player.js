// Playing the recording and the notes on one audio clock, so that they stay together in a loop.

import { board, tileAt, written } from "./board.js";
import { byId, press } from "./dom.js";
import { Cache, resource } from "./resources.js";
import { muted } from "./solo.js";
import { on, set, state } from "./state.js";
import { strike } from "./synth.js";
import { showTimes, view, viewEnd, xOf } from "./view.js";
import { clock } from "./words.js";

const AHEAD = 0.3; // Seconds that are scheduled before they are due.
const FADE = 0.008;

let context;
let run = null;
let position = 0;

const sounds = new Cache(6, async (tile) => {
  return context.decodeAudioData(await (await resource(`sound/${tile}`)).arrayBuffer());
});

function bus(output) {
  const [level, side] = [new GainNode(context), new StereoPannerNode(context)];
  level.connect(side).connect(output);
  return { level, side };
}

function balance() {
  for (const [name, pan] of run
    ? [
        ["recording", -0.6],
        ["notes", 0.6],
      ]
    : []) {
    run[name].level.gain.value = state.hear === name || state.hear === "both" ? 1 : 0;
    run[name].side.pan.value = state.hear === "both" ? pan : 0;
  }
}

/** Each tile's sound runs on a little, so that one stretch can fade into the next. */
function playStretch(output, buffer, offset, when, seconds) {
  const source = new AudioBufferSourceNode(context, { buffer });
  const fade = new GainNode(context, { gain: 0 });
  fade.gain.setValueAtTime(0, when).linearRampToValueAtTime(1, when + FADE);
  fade.gain.setValueAtTime(1, when + Math.max(seconds, FADE));
  fade.gain.linearRampToValueAtTime(0, when + Math.max(seconds, FADE) + FADE);
  source.connect(fade).connect(output);
  source.start(when, offset, seconds + FADE);
}

const untilNear = async (own, when) => {
  while (run === own && when > context.currentTime + AHEAD) {
    await new Promise((resolve) => setTimeout(resolve, 40));
  }
  return run === own;
};

/** Schedules one pass from `from` to `to`, a moment ahead, so corrections are heard at once. */
async function pass(own, from, to) {
  for (let start = from; start < to;) {
    const tile = tileAt(start);
    const end = tile === board.tiles - 1 ? to : Math.min((tile + 1) * board.tile, to);
    const buffer = board.sound && (await sounds.get(tile));
    if (board.sound && end < to) sounds.get(tile + 1);
    if (!(await untilNear(own, own.due))) return;
    const when = Math.max(own.due, context.currentTime + 0.03);
    own.due = when + end - start;
    own.stretches = [{ start, end, when }, ...own.stretches.slice(0, 9)];
    if (buffer)
      playStretch(own.recording.level, buffer, start - tile * board.tile, when, end - start);
    for (let slice = start, next; slice < end; slice = next) {
      if (!(await untilNear(own, when + slice - start))) return;
      next = Math.min(slice + 0.1, end);
      for (const note of written(slice, next)) {
        const onset = Math.max(note.start, from);
        const seconds = Math.min(note.end, to) - onset;
        if (onset >= slice && onset < next && !muted(note))
          strike(own.notes.level, note, when + onset - start, seconds);
      }
    }
    start = end;
  }
}

function follow(own) {
  if (run !== own) return;
  const now = context.currentTime;
  const sounding = own.stretches.find((each) => each.when <= now);
  if (sounding) {
    const wasInSight = position >= view.start && position <= viewEnd();
    position = Math.min(sounding.start + now - sounding.when, sounding.end);
    if (wasInSight && (position > viewEnd() || position < view.start)) showTimes(position);
  }
  showPosition();
  requestAnimationFrame(() => follow(own));
}

/** Plays on from the playhead, or once through `only` and each stretch `after` it. */
export async function play(only, ...after) {
  pause();
  context ??= new AudioContext();
  context.resume();
  const output = new DynamicsCompressorNode(context, { threshold: -6, knee: 6 });
  output.connect(context.destination);
  const own = (run = { output, recording: bus(output), notes: bus(output), due: 0, stretches: [] });
  const { start, end } = only ?? state.loop ?? { start: 0, end: board.seconds };
  if (only || position < start || position > end - 0.05) position = start;
  if (position < view.start || position > viewEnd()) showTimes(position);
  balance();
  press(byId("play"), true);
  follow(own);
  try {
    await pass(own, position, end);
    for (const next of after) if (run === own) await pass(own, next.start, next.end);
    while (run === own && state.loop && !only && end > start) await pass(own, start, end);
    if (await untilNear(own, own.due + AHEAD)) position = only ? start : end;
  } finally {
    if (run === own) pause();
  }
}

function pause() {
  run?.output.disconnect();
  run = null;
  press(byId("play"), false);
  showPosition();
}

export const togglePlay = () => (run ? pause() : play());

export function seek(time) {
  position = time;
  if (state.loop && (time < state.loop.start || time > state.loop.end)) set({ loop: null });
  else if (run) play();
  showPosition();
}

/** A little either side of what is selected, or else what is in sight. */
export function aroundSelection() {
  const { item, at } = state.selection ?? {};
  if (!state.selection) return { start: view.start, end: Math.min(viewEnd(), board.seconds) };
  const { start, end } = item ?? { start: at, end: at + 0.3 };
  return { start: Math.max(start - 0.4, 0), end: Math.min(end + 0.3, board.seconds) };
}

export const toggleLoop = () => set({ loop: state.loop ? null : aroundSelection() });

function showPosition() {
  byId("clock").textContent = `${clock(position)} / ${clock(board.seconds)}`;
  byId("playhead").hidden = position < view.start || (!run && !position);
  byId("playhead").style.transform = `translateX(${xOf(position)}px)`;
}

on("hear", balance);
on("drawn", showPosition);
on("loop", () => run && play());
