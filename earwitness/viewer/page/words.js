// Numbers as a musician reads them.

const NAMES = ["C", "C♯", "D", "E♭", "E", "F", "F♯", "G", "A♭", "A", "B♭", "B"];

export const noteName = (pitch) => `${NAMES[pitch % 12]}${Math.floor(pitch / 12) - 1}`;
export const isBlack = (pitch) => NAMES[pitch % 12].length > 1;
export const hertz = (pitch) => 440 * 2 ** ((pitch - 69) / 12);
export const pitchOf = (hz) => 69 + 12 * Math.log2(hz / 440);
export const percent = (share) => `${Math.round(share * 100)}%`;
export const signed = (value) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;
export const spaced = (name) => name.replaceAll("_", " ");
export const count = (number, thing) =>
  `${number.toLocaleString("en")} ${thing}${number === 1 ? "" : "s"}`;

const LETTERS = "CDEFGAB";
const MAJOR = [0, 2, 4, 5, 7, 9, 11];
const sharps = (text) => text.split("#").length - text.split("b").length;
const spelt = (letter, raised) => letter + (raised > 0 ? "♯" : "♭").repeat(Math.abs(raised));

/** Harte's `Eb:min7/b3` as a lead sheet has it: E♭m7/G♭. */
function chordName(label) {
  const [, letter, signs, quality, bassSigns, degree] =
    label.match(/^([A-G])([#b]*):(\w+)(?:\/([#b]*)([1-7]))?$/) ?? [];
  if (!letter) return label;
  const name = spelt(letter, sharps(signs)) + quality.replace(/^maj$/, "").replace(/^min/, "m");
  if (!degree) return name;
  const [root, bass] = [
    LETTERS.indexOf(letter),
    (LETTERS.indexOf(letter) + Number(degree) - 1) % 7,
  ];
  const plain = (MAJOR[bass] - MAJOR[root] + 12) % 12;
  return `${name}/${spelt(LETTERS[bass], MAJOR[degree - 1] + sharps(signs + bassSigns) - plain)}`;
}

export const labelOf = ({ kind, label }) => (kind === "Chord" ? chordName(label) : label);
export const nameOf = (item) =>
  item.kind === "Note"
    ? noteName(item.pitch)
    : [item.layer, labelOf(item) || item.kind].filter(Boolean).join(": ");

export function clock(seconds, decimals = 1) {
  const rounded = Number(seconds.toFixed(decimals));
  const rest = (rounded % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0");
  return `${Math.floor(rounded / 60)}:${rest}`;
}

export function stretch({ start, end }) {
  return end > start ? `${clock(start, 2)} to ${clock(end, 2)}` : `at ${clock(start, 2)}`;
}
