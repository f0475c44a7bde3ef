// Why a note, a chord or anything else is believed.

import { board, during, evidence, partOf, tileAt } from "./board.js";
import { add, assign, reject, relabel } from "./corrections.js";
import { make } from "./dom.js";
import { aroundSelection, play } from "./player.js";
import { set } from "./state.js";
import { holds, isStructure, playings, playingsFrom } from "./structure.js";
import { reveal } from "./view.js";
import { nameOf, percent, pitchOf, signed, spaced, stretch } from "./words.js";

const SLIGHT = 10; // Terms under this many hundredths of a log-odds share one line.
const NUMBERED = ["Beat", "Bar", "Section"];
const ROLES = { against: "Against it", lost_to: "It lost to", prompted_by: "Prompted by" };

export const section = (title, ...content) => [make("h3", {}, title), content];
export const listen = () => make("button", { onclick: () => play(aroundSelection()) }, "Listen");

export function meter(share, threshold) {
  return make(
    "span.meter",
    {},
    make("i", { style: { width: percent(share) } }),
    threshold && make("b", { title: "The threshold", style: { left: percent(threshold) } }),
  );
}

export function select(item) {
  set({ selection: { item }, step: null });
  reveal(item);
}

export const link = (item, text) => make("button.link", { onclick: () => select(item) }, text);

function sum(terms, { kind, belief }) {
  const meanings = board.meanings[kind] ?? {};
  const total = (some) => some.reduce((sofar, [, value]) => sofar + value, 0);
  const all = Object.entries(terms).sort((a, b) => b[1] - a[1]);
  const slight = all.filter(([, value]) => Math.abs(value) < SLIGHT);
  const lines = all
    .filter((term) => slight.length < 2 || !slight.includes(term))
    .map(([name, value]) => [spaced(name), value, meanings[name]]);
  if (slight.length > 1)
    lines.push(["the rest", total(slight), slight.map(([name]) => spaced(name)).join(", ")]);
  const widest = Math.max(100, ...lines.map(([, value]) => Math.abs(value)));
  const line = ([name, value, meaning]) => {
    const width = `${Math.max((50 * Math.abs(value)) / widest, 2)}%`;
    return make(
      "li.term",
      {},
      make("span", {}, name),
      make(
        "span.meter",
        {},
        make(value < 0 ? "i.against" : "i", {
          style: { width, [value < 0 ? "right" : "left"]: "50%" },
        }),
        make("b", { style: { left: "50%" } }),
      ),
      make("span", {}, signed(value / 100)),
      make("small", {}, meaning),
    );
  };
  return make(
    "ul",
    {},
    lines.map(line),
    make(
      "li.term.total",
      {},
      make("span", {}, `In all, a belief of ${percent(belief)}`),
      make("span"),
      make("span", {}, signed(total(all) / 100)),
    ),
  );
}

function actions(item) {
  if (item.kind === "Note") {
    return [
      make(
        "button.live",
        { onclick: () => add(item), title: "Vouch for this note (Enter)" },
        "It was played",
      ),
      make(
        "button.live",
        { onclick: () => reject(item), title: "Reject this note (Delete)" },
        "It was not",
      ),
      partOf(item) &&
        make(
          "select.live",
          { ariaLabel: "Its part", onchange: (event) => assign(item, event.target.value) },
          board.review.parts.map((part) => new Option(part, part, false, part === partOf(item))),
        ),
    ];
  }
  if (isStructure(item) && playings(item).length > 1)
    return make("button", { onclick: () => play(...playingsFrom(item)) }, "Play the repeats");
  if (item.kind !== "Chord") return [];
  const label = make("input.live", {
    type: "text",
    value: item.label,
    ariaLabel: "The chord's label",
  });
  const send = () => relabel(item, label.value);
  label.onkeydown = (event) => event.key === "Enter" && send();
  return [label, make("button.live", { onclick: send }, "Relabel")];
}

/** Each playing of a bar's pattern or of a section. A click plays that one alone. */
function repeats(item) {
  const all = playings(item);
  const line = (each) => {
    const text = each.first ? `From bar ${each.first}, ${stretch(each)}` : stretch(each);
    const button = make("button.link", { onclick: () => play(each) }, text);
    return make("li", {}, button, holds(each, item) && " (this one)");
  };
  if (all.length < 2) return make("p", {}, "It is played only once.");
  const title = `${item.layer ? "Its pattern" : "It"} is played ${all.length} times`;
  return section(title, make("ul", {}, all.map(line)));
}

function citations(others) {
  const groups = Map.groupBy(others, ({ role }) => ROLES[role] ?? "It rests on");
  const line = ({ text, kind, start, pitch, id }) => {
    // A rival may be cited as a case, whose note has the same start and pitch.
    const item =
      kind === "Case"
        ? during("Note", start, start).find((each) => each.start === start && each.pitch === pitch)
        : during(kind, start, start).find((each) => each.id === id);
    return make("li", {}, item ? link(item, text) : text);
  };
  return [...groups].map(([title, cited]) => section(title, make("ul", {}, cited.map(line))));
}

/** The panel's contents, and the partials to light up. */
export async function why(item) {
  const { reasons } = await evidence.get(tileAt(item.start));
  const {
    hundredths: terms = {},
    threshold,
    reason,
    source,
    proposals = [],
    others = [],
    partials = [],
  } = reasons[item.id] ?? {};
  const lit = partials
    .map(([start, end, hz, level]) => ({
      start,
      end,
      hz,
      level,
      pitch: pitchOf(hz) - board.cents / 100,
    }))
    .sort((a, b) => a.hz - b.hz);
  const verdict = item.stands ? (item.kind === "Note" ? "written" : "accepted") : "rejected";
  const because =
    reason || (!item.stands && threshold && `under the threshold of ${percent(threshold)}`);
  const content = [
    make(
      "div.heading",
      {},
      make("h2", {}, NUMBERED.includes(item.kind) ? `${item.kind} ${item.label}` : nameOf(item)),
      make(item.stands ? "span.badge.stands" : "span.badge", {}, verdict),
      make("span.belief", { title: "The probability that this is right" }, percent(item.belief)),
    ),
    meter(item.belief, threshold),
    make(
      "p.muted",
      {},
      [stretch(item), partOf(item), source && `from ${spaced(source)}`].filter(Boolean).join(" · "),
    ),
    because && make("p", {}, `Rejected: ${because}.`),
    make("div.actions", {}, listen(), actions(item)),
    isStructure(item) && repeats(item),
    Object.keys(terms).length && section("Against and for, in log-odds", sum(terms, item)),
    citations(others.filter(({ role, kind }) => role !== "lost_to" || kind !== "Ruling")),
    proposals.length &&
      section(
        "Proposed by",
        make(
          "div.chips",
          {},
          proposals.map(([witness, belief]) =>
            make("span", {}, `${spaced(witness)} ${percent(belief)}`),
          ),
        ),
      ),
    lit.length &&
      section(
        "Its partials",
        make(
          "div.chips.lit",
          {},
          lit.map((each) =>
            make(
              "span",
              { title: `${each.level} dB, ${stretch(each)}` },
              `${Math.round(each.hz)} Hz`,
            ),
          ),
        ),
      ),
  ];
  return { content, lit };
}
