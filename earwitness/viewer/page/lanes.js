// The strips above the roll: one for each other kind of hypothesis that has a time.

import { board, during } from "./board.js";
import { byId, fill, make } from "./dom.js";
import { announce, state } from "./state.js";
import { akin, colourOf, isStructure } from "./structure.js";
import { colours, font } from "./theme.js";
import { GUTTER, RULER, timeAt, view, viewEnd, xOf } from "./view.js";
import { labelOf } from "./words.js";

const ROW = 21;
const MOST_ROWS = 4;
const MOST_CLASSES = 16; // More would leave no room for the roll.
const CLASS_ROW = 17;

const lanes = new Map();
const shownLanes = () => [...lanes.values()].filter((lane) => lane.shown);

const visible = (item) => item.stands || state.rejected;

/** Gives each class, or else items that overlap, a row of their own, and says how many that took. */
function stack(items, { classes }) {
  if (classes) {
    for (const item of items) item.row = Math.max(classes.indexOf(item.layer ?? item.label), 0);
    return classes.length;
  }
  const busyUntil = [-Infinity];
  for (const item of items) {
    const free = busyUntil.findIndex((until) => until <= item.start + 1e-3);
    item.row = free < 0 ? Math.min(busyUntil.length, MOST_ROWS - 1) : free;
    busyUntil[item.row] = item.end;
  }
  return busyUntil.length;
}

function newLane(name) {
  const { events, layers, drums } = board;
  const classes = { Event: events.classes, Motif: layers, Pattern: layers, Stroke: drums }[name];
  const byClass = classes?.length && classes.length <= MOST_CLASSES;
  const rows = byClass ? { classes, height: CLASS_ROW } : { height: ROW };
  return { name, shown: !board.folded.includes(name), ...rows };
}

function layOut() {
  view.top = RULER;
  for (const lane of shownLanes()) {
    lane.y = view.top;
    view.top += lane.rows * lane.height;
  }
  announce("view");
}

/** Makes or refreshes the lanes of these kinds. */
export function updateLanes(kinds) {
  for (const name of kinds.filter((each) => each !== "Note")) {
    if (!lanes.has(name)) lanes.set(name, newLane(name));
    lanes.get(name).rows = stack(during(name), lanes.get(name));
  }
  const choice = (lane) => {
    const onchange = (event) => {
      lane.shown = event.target.checked;
      layOut();
    };
    return make(
      "label",
      {},
      make("input", { type: "checkbox", checked: lane.shown, onchange }),
      lane.name,
    );
  };
  fill(byId("lanes").lastElementChild, [...lanes.values()].map(choice));
  byId("lanes").hidden = !lanes.size;
  layOut();
}

function rowAt(y) {
  const lane = shownLanes().find((each) => each.y <= y && y < each.y + each.rows * each.height);
  return { lane, row: lane && Math.floor((y - lane.y) / lane.height) };
}

/** The question that a place in the lane of events asks, or nothing if it is elsewhere. */
export function eventPlaceAt(x, y) {
  const { lane, row } = rowAt(y);
  if (lane?.name !== "Event" || x < GUTTER) return undefined;
  return { at: timeAt(x), label: lane.classes?.[row] };
}

export function laneItemAt(x, y) {
  const { lane, row } = rowAt(y);
  if (!lane) return undefined;
  const distance = (item) => Math.max(xOf(item.start) - x, x - xOf(item.end), 0);
  return during(lane.name, view.start, viewEnd())
    .filter((item) => item.row === row && visible(item) && distance(item) < 12)
    .sort((a, b) => distance(a) - distance(b))[0];
}

function outline(pen) {
  pen.save();
  Object.assign(pen, { globalAlpha: 0.6, strokeStyle: colours.ink });
  pen.setLineDash([3, 2]);
  pen.stroke();
  pen.restore();
}

/** `text`, cut short if it is wider than `room`. */
function fitted(pen, text, room) {
  const share = room / pen.measureText(text).width;
  return share < 1 ? `${text.slice(0, Math.max(text.length * share - 2, 1))}…` : text;
}

/** A section or a part's bar, in its pattern's colour. Those played with the selected stand out. */
function drawCell(pen, item, y, height, lit) {
  const left = Math.max(xOf(item.start), GUTTER);
  const width = Math.min(xOf(item.end), view.width) - left;
  const colour = colourOf(item);
  pen.fillStyle = colour ?? colours.muted;
  pen.globalAlpha = lit ? 0.85 : colour ? 0.38 : 0.14;
  pen.beginPath();
  pen.roundRect(left + 0.5, y + 1, Math.max(width - 1, 1), height - 2, 2);
  pen.fill();
  pen.globalAlpha = 1;
  pen.fillStyle = pen.strokeStyle = colours.ink;
  if (item === state.selection?.item) pen.stroke();
  const room = width - pen.measureText(item.label).width;
  if (room > 1) pen.fillText(item.label, left + Math.min(room / 2, 5), y + height / 2 + 0.5);
}

function drawItem(pen, item, y, room, { height, classes }) {
  const selected = item === state.selection?.item;
  const left = Math.max(xOf(item.start), GUTTER);
  const instant = item.end === item.start;
  const width = instant ? room : Math.min(xOf(item.end), view.width) - left;
  pen.fillStyle = selected ? colours.lit : instant ? colours.ink : colours.note;
  if (instant) {
    pen.globalAlpha = selected ? 1 : 0.15 + 0.35 * item.belief;
    pen.fillRect(left - 0.5, y + 4, selected ? 3 : 1, height - 8);
  } else {
    pen.globalAlpha = selected ? 0.5 : (classes ? 2.2 : 1) * (0.05 + 0.17 * item.belief);
    pen.beginPath();
    pen.roundRect(left + 0.5, y + 2, Math.max(width - 1.5, 1), height - 4, 4);
    if (item.stands || selected) pen.fill();
    if (!item.stands) outline(pen);
  }
  pen.globalAlpha = 1;
  if (width < 14 || (instant && classes)) return;
  const label = fitted(pen, labelOf(item), width - 7);
  if (label !== labelOf(item) && (width < 40 || classes)) return;
  pen.fillStyle = instant ? colours.muted : colours.ink;
  pen.fillText(label, left + 5, y + height / 2 + 0.5);
}

function drawNames(pen, { name, classes, y, height }) {
  pen.font = font(classes ? 10.5 : 11);
  (classes ?? [name]).forEach((text, row) => {
    if (classes && row % 2 === 0) {
      pen.fillStyle = colours.hover;
      pen.fillRect(0, y + row * height, view.width, height);
    }
    pen.fillStyle = colours.muted;
    const room = GUTTER - 12;
    pen.fillText(fitted(pen, text, 1.3 * room), 8, y + (row + 0.5) * height + 0.5, room);
  });
}

/** `inSight` gives the items of a kind to draw. */
export function drawLanes(pen, inSight) {
  pen.textAlign = "left";
  pen.textBaseline = "middle";
  const lit = akin(state.selection?.item);
  for (const lane of shownLanes()) {
    drawNames(pen, lane);
    pen.font = font(11, 500);
    const items = inSight(lane.name).filter(visible);
    if (state.step !== null) stack(items, lane);
    items.forEach((item, n) => {
      const room = xOf(items[n + 1]?.start ?? Infinity) - xOf(item.start);
      const y = lane.y + Math.min(item.row, lane.rows - 1) * lane.height;
      if (isStructure(item)) drawCell(pen, item, y, lane.height, lit(item));
      else drawItem(pen, item, y, room, lane);
    });
  }
}
