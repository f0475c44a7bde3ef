// Why there is no sound event, of one class or of any, at a place where none was judged.

import { board, during, evidence, tileAt } from "./board.js";
import { make } from "./dom.js";
import { link, listen, meter, section } from "./why.js";
import { clock, percent, stretch } from "./words.js";

const MOST_LISTED = 5;

/** Each class's probability at a time, the highest first. */
async function chancesAt(at) {
  const { sounds } = await evidence.get(tileAt(at));
  if (!sounds) return [];
  const step = Math.floor((at - tileAt(at) * board.tile) / sounds.step);
  return sounds.hundredths
    .map((row, n) => [sounds.labels[n], row[Math.min(step, row.length - 1)] / 100])
    .sort((a, b) => b[1] - a[1]);
}

function summary(label, chance) {
  const { needed } = board.events;
  const short =
    chance < needed
      ? `under the ${percent(needed)} that a proposal needs`
      : "but not for long enough to have a beginning, a middle and an end";
  return `Nothing proposed it: the probability of ${label} here is ${percent(chance)}, ${short}.`;
}

export async function whyNoEvent({ at, label }) {
  const chances = await chancesAt(at);
  const own = chances.find(([name]) => name === label) ?? chances[0];
  const distance = (event) => Math.max(event.start - at, at - event.end);
  const [nearest] = during("Event")
    .filter((event) => !label || event.label === label)
    .sort((a, b) => distance(a) - distance(b));
  const line = ([name, chance]) =>
    make("li.term", {}, make("span", {}, name), meter(chance), make("span", {}, percent(chance)));
  const content = [
    make(
      "div.heading",
      {},
      make("h2", {}, `No ${label ?? "event"}`),
      make("span.badge", {}, `at ${clock(at, 2)}`),
    ),
    own && meter(own[1], board.events.needed),
    make("p", {}, own ? summary(...own) : "Nothing was listened to: the recording is silent."),
    make("div.actions", {}, listen()),
    own &&
      section("The likeliest sounds here", make("ul", {}, chances.slice(0, MOST_LISTED).map(line))),
    nearest &&
      section(
        "The nearest",
        link(
          nearest,
          `${nearest.label}, ${stretch(nearest)}, ${nearest.stands ? "accepted" : "rejected"}`,
        ),
      ),
  ];
  return { content, lit: [] };
}
