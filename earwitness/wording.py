"""A hypothesis's evidence as a short tree in a musician's words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from blackboard import Blackboard, Explanation
from blackboard.claims import SUPPORTING
from blackboard.journal import PREMISE
from knowledge_sources.units import note_name
from knowledge_sources.vocabulary import (
    Candidate,
    Case,
    Echo,
    LeftOut,
    Membership,
    Note,
    Partial,
    Ruling,
    Stream,
    Testimony,
)

Branch = tuple[str, Sequence[str]]
"""A heading and the lines under it."""
_MOST_PARTIALS = 4
_MOST_CITED = 8
_SLIGHT = 0.1  # Terms under this many log-odds share one line, if there are more than a few.
_FEW_TERMS = 5
MEANINGS = {
    "Note": {
        "prior": "how often any proposal is a real note",
        "register": "how very low or high it is",
        "ghost": "whether it is only an overtone of another note",
        "context": "how it fits the notes around it",
        "correction": "your word, which settles it",
        "relearned": "how like it is to the notes that you corrected",
        "reviewed": "you corrected notes around it, and left this decision alone",
    },
    "Membership": {
        "timbre": "how much it sounds like the part's other notes",
        "family": "which family of instruments it sounds like",
        "position": "where it is in the stereo field",
        "register": "how usual its pitch is for the part",
        "voice leading": "how it leads from and to the part's notes before and after",
        "other notes": "the parts of the notes that sound with it",
        "templates": "how well it matches your instrument's templates",
        "share": "how many of the notes the part plays",
        "other parts": "the chance that it is in neither",
        "only part": "there is no other",
        "correction": "your word, which settles it",
    },
    "Pedal": {
        "prior": "how often the pedal is down at all",
        "ringing on": "how many notes or chords, struck in turn, still sound",
        "reach": "how many hands it would take to hold them",
        "length": "how long the longest of them lasts",
    },
    "Speech": {
        "prior": "how often doubtful speech is really there",
        "level": "how much of the passage the network gives it",
        "models": "whether the models of the voice and of this music agree",
        "alone": "the network hears only one sound, so no models were fitted",
        "steadiness": "how long its pitches hold, as notes do and syllables do not",
        "register": "how high it lies",
    },
    "Music": {
        "prior": "how often doubtful music is really there",
        "level": "how much of the passage the network gives it",
        "network": "how sure the network is, overall and at its surest",
        "syllables": "how much it pulses, as the echoes of syllables do",
        "likeness": "how far it has the same pitches as the speech",
    },
    "Event": {
        "prior": "how often a typical candidate is a real event",
        "network": "how much it sounds like this class, from its beginning to its end",
        "templates": "how much of the sound this class's examples explain",
        "rivals": "how strongly another class claims the same moment",
        "level": "how far it stands over the background",
        "length": "how usual its length is for this class",
    },
    "Chord": {
        "prior": "how often any reading is the right chord",
        "network": "how sure the chord network is of this reading",
        "length": "how long it lasts",
    },
    "BlindSource": {
        "prior": "for a sound that has nothing in common with a louder one",
        "spectrum": "how much of its spectrum the nearest louder sound shares",
        "timing": "how much the two rise and fall together",
        "faintness": "how far its components are under the loudest",
    },
    "Repeat": {
        "its own notes": "how alike the two bars are in this part",
        "context": "how alike they are in the whole band, and how alike the bars around are",
    },
    "Key": {
        "prior": "one key in 24",
        "chords": "how much better its chords fit it than the others",
    },
    "Beat": {
        "prior": "how often any tracked beat is a real one",
        "accent": "how much it sounds like a beat",
        "pulse": "how clear the pulse is around it",
        "unsteadiness": "how far it strays from the tempo",
    },
}


def evidence_text(board: Blackboard, why: Explanation, part: Explanation | None = None) -> str:
    """The verdict, the terms that add up to the belief, what it rests on, and a note's `part`."""
    item = why.hypothesis
    meanings = {}
    for _, each in why.evidence:
        if isinstance(each.hypothesis, Testimony) and each.source in board.declarations:
            meanings[each.hypothesis.witness] = as_clause(
                board.declarations[each.source].description
            )
    meanings |= MEANINGS.get(item.schema.name, {})
    support = [each for role, each in why.evidence if role in SUPPORTING]
    branches = [
        ("weighed for (+) and against (-), in log-odds", list(_sum(why, meanings))),
        *(_heard(board, item, support) if isinstance(item, Note) else _cited(support)),
    ]
    others = [
        (f"{role.replace('_', ' ')}: {_brief(each)}", ())
        for role, each in why.evidence
        if role not in SUPPORTING and not (role == "lost_to" and each.source == PREMISE)
    ]
    lines = tree([*(branch for branch in branches if branch[1]), *others, *_part(part)])
    return "\n".join([f"{item}  [{item.id}]", _verdict(board, why), *lines])


def summed(why: Explanation) -> Iterator[str]:
    """The terms of a belief, each with its meaning, and their sum."""
    return _sum(why, MEANINGS.get(why.hypothesis.schema.name, {}))


def tree(branches: Sequence[Branch]) -> Iterator[str]:
    """The lines of a tree two levels deep."""
    for number, (heading, leaves) in enumerate(branches, 1):
        fork, trunk = ("`-", " ") if number == len(branches) else ("|-", "|")
        yield f"{fork} {heading}"
        yield from (f"{trunk}    {leaf}" for leaf in leaves)


def hundredths(values: Sequence[float]) -> list[int]:
    """Values in whole hundredths, each rounded up or down so that they keep their sum."""
    exact = np.array(values) * 100
    shown = np.floor(exact)
    short = round(exact.sum() - shown.sum())
    shown[np.argsort(shown - exact, kind="stable")[:short]] += 1
    return [int(each) for each in shown]


def _verdict(board: Blackboard, why: Explanation) -> str:
    verdict = {
        "accepted": "accepted",
        "replaced": "accepted, and taken up into something larger",
        "rejected": f"rejected: {why.reason}",
    }[why.status]
    for each in board.citing(why.hypothesis, board.query(LeftOut)):
        verdict = str(each) if why.status == "replaced" else verdict
    if why.source == PREMISE:
        verdict = "given" if why.status == "accepted" else verdict
    elif not isinstance(why.hypothesis, Note):
        verdict += f"; claimed by {why.source}"
    return f"belief {why.belief:.2f}, {verdict}"


def _sum(why: Explanation, meanings: Mapping[str, str]) -> Iterator[str]:
    terms = dict(sorted(why.terms.items(), key=lambda term: -term[1]))
    if not terms:
        return
    slight = [name for name, value in terms.items() if abs(value) < _SLIGHT]
    rows = [(name, value, meanings.get(name, "")) for name, value in terms.items()]
    if len(slight) > 1 and len(terms) > _FEW_TERMS:
        rows = [row for row in rows if row[0] not in slight]
        rows.append(("the rest", sum(terms[name] for name in slight), ", ".join(slight)))
    shown = hundredths([value for _, value, _ in rows])
    rows.append(("in all", 0.0, f"which is a belief of {why.belief:.2f}"))
    width = max(len(name) for name, _, _ in rows)
    for (name, _, meaning), value in zip(rows, [*shown, sum(shown)], strict=True):
        yield f"{value / 100:+6.2f}  {name:<{width}}  {meaning}".rstrip()


def _heard(board: Blackboard, note: Note, support: Iterable[Explanation]) -> list[Branch]:
    proposals, partials, others, again = [], [], [], []
    for each in support:
        if isinstance(each.hypothesis, Partial):
            partials.append(each.hypothesis)
        elif isinstance(each.hypothesis, Case):
            proposals += [_proposal(below) for _, below in each.evidence]
        elif isinstance(each.hypothesis, Ruling):
            proposals.append(f"you, in {each.hypothesis}")
        elif not isinstance(each.hypothesis, Testimony):
            others.append(str(each.hypothesis))
        elif each.hypothesis.values.any():
            again += [below.hypothesis for _, below in each.evidence]
    partials.sort(key=lambda partial: partial.hz)
    listed = partials if len(partials) <= _MOST_PARTIALS + 1 else partials[:_MOST_PARTIALS]
    heard = [_partial(board, note, each) for each in listed]
    if len(listed) < len(partials):
        heard.append(f"and {len(partials) - len(listed)} higher ones")
    echoes = sorted((e for e in again if isinstance(e, Echo)), key=lambda echo: -echo.likeness)
    return [
        ("proposed by", sorted(proposals)),
        ("its partials", heard),
        ("clearer in a separated source", [str(e) for e in again if isinstance(e, Stream)]),
        ("looked for in the repeats", list(map(str, echoes))),
        ("it rests on", others),
    ]


def _part(why: Explanation | None) -> list[Branch]:
    if why is None or not isinstance(member := why.hypothesis, Membership):
        return []
    if not member.rival:
        return [(f"its part is {member.part}, the only one", ())]
    heading = f"its part is {member.part} (+) rather than {member.rival} (-), in log-odds"
    return [(heading, list(_sum(why, MEANINGS["Membership"])))]


def _partial(board: Blackboard, note: Note, partial: Partial) -> str:
    sharers = board.citing(partial, board.window(Note, partial.start, partial.end))
    names = [note_name(key) for key in sorted(set(sharers.pitch.tolist())) if key != note.pitch]
    shared = f"; a partial of {' and '.join(names)} too" if names else ""
    return str(partial).removeprefix("partial at ") + shared


def _cited(support: Sequence[Explanation]) -> list[Branch]:
    lines = []
    for each in support[:_MOST_CITED]:
        lines.append(_brief(each))
        if len(support) == 1:  # There is room to go a level further.
            lines += [f"  from {_brief(below)}" for _, below in each.evidence[:_MOST_CITED]]
    if len(support) > _MOST_CITED:
        lines.append(f"and {len(support) - _MOST_CITED} more")
    return [("it rests on", lines)]


def _brief(why: Explanation) -> str:
    return str(why.hypothesis) + ("" if why.belief == 1 else f", belief {why.belief:.2f}")


def as_clause(description: str) -> str:
    """A description such as "Reports whether each case swells." as "whether it swells"."""
    clause = description.removeprefix("Reports ").removesuffix(".")
    return clause.replace("each case's", "its").replace("each case", "it")


def _proposal(why: Explanation) -> str:
    each = why.hypothesis
    if not isinstance(each, Candidate):
        return str(each)
    who = each.witness or why.source
    return f"{who}, {each.start:.2f} to {each.end:.2f} s, belief {why.belief:.2f}"
