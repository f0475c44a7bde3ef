"""The knowledge sources that adapt the judge to one recording, from a person's corrections."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from blackboard import Claim, Claims, Decline, Previous, Tile, Window, knowledge_source
from knowledge_sources.notes.judge.context import REACH, context
from knowledge_sources.notes.judge.evidence import gather_measures
from knowledge_sources.notes.judge.likeness import Points, Review, doubt_of, learn, likeness
from knowledge_sources.notes.judge.rulings import last_word
from knowledge_sources.notes.judge.weighing import Weighed, shipped_panels, weigh
from knowledge_sources.notes.second_round.adaptation import ROUNDS
from knowledge_sources.notes.testimony import testify
from knowledge_sources.units import Floats
from knowledge_sources.vocabulary import TILE, Candidate, Case, Lesson, Ruling, Testimony

_NOTICED = 0.9  # The chance that a person who checks a wrong decision corrects it.


def _untaught(
    cases: Window[Case], testimony: Window[Testimony], candidates: Window[Candidate]
) -> tuple[Weighed, dict[str, Floats]]:
    """The judge's weighing without any lesson or correction, and the measures behind it."""
    heard = testimony[(testimony.witness != "relearned") & (testimony.witness != "reviewed")]
    measures = gather_measures(cases, heard, candidates)
    notes = cases.start, cases.end, cases.pitch
    weighed = weigh(notes, measures, shipped_panels())
    measures |= context(*notes, weighed.belief).measures
    return weighed, {name: each for name, each in measures.items() if not name.endswith(".ran")}


def _points(
    cases: Window[Case], measures: Mapping[str, Floats], names: Sequence[str], scales: Floats
) -> Points:
    """The cases, with each measure less its mean and over its spread. A missing one is average."""
    table = np.column_stack([measures.get(name, np.full(len(cases), np.nan)) for name in names])
    return Points(np.clip(np.nan_to_num((table - scales[0]) / scales[1]), -3, 3), cases.pitch)


def _scale(values: Floats, belief: Floats) -> tuple[float, float]:
    """A measure's mean and spread among the doubtful cases, which are those that may turn."""
    weights, known = belief * (1 - belief) * ~np.isnan(values) + 1e-12, np.nan_to_num(values)
    mean = float(np.average(known, weights=weights))
    return mean, float(np.sqrt(np.average((known - mean) ** 2, weights=weights))) + 0.01


@knowledge_source(rounds=ROUNDS)
def lesson(
    rulings: Window[Ruling],
    cases: Window[Case],
    testimony: Previous[Testimony],
    candidates: Window[Candidate],
) -> Iterator[Claim[Lesson]]:
    """Learns from the corrections where the judge goes wrong on this recording."""
    weighed, measures = _untaught(cases, testimony, candidates)
    scales = np.array([_scale(values, weighed.belief) for values in measures.values()]).T
    ruling = last_word(cases.start, cases.pitch, rulings)
    examples, weights, review = learn(
        _points(cases, measures, list(measures), scales),
        cases.start,
        weighed.log_odds,
        weighed.belief >= weighed.threshold,
        np.append(rulings.played, np.nan)[ruling],
    )
    learned = Lesson(" ".join(measures), scales, *examples, weights, tuple(map(float, review)))
    yield Claim(learned, because=rulings[np.unique(ruling[ruling >= 0])])


@lesson.precondition
def _something_to_learn(rulings: Window[Ruling], cases: Window[Case]) -> float | Decline:
    if (last_word(cases.start, cases.pitch, rulings) >= 0).any():
        return 1.0
    return Decline("no correction is about a note that a witness proposed")


@knowledge_source(tile=TILE, margin=REACH, rounds=ROUNDS)
def lesson_testimony(
    cases: Window[Case],
    lessons: Window[Lesson],
    rulings: Window[Ruling],
    testimony: Previous[Testimony],
    candidates: Window[Candidate],
    tile: Tile,
) -> Iterator[Claims[Testimony]]:
    """Reports how like each case is to the notes that were corrected."""
    learned, own = lessons.first(), tile.owns(cases.start)
    weighed, measures = _untaught(cases, testimony, candidates)
    points = _points(cases, measures, learned.measures.split(), learned.scales)
    change = likeness(points, Points(learned.examples, learned.pitches)) @ learned.weights
    yield testify("relearned", cases[own], {"log_odds": change[own]}, learned)

    review, accepted = Review(*learned.review), weighed.belief >= weighed.threshold
    checked = own & review.covers(cases.start, doubt_of(weighed.log_odds, accepted))
    checked &= last_word(cases.start, cases.pitch, rulings) < 0
    support = np.where(accepted, -1, 1) * np.log(1 - _NOTICED * review.share)
    yield testify("reviewed", cases[checked], {"log_odds": support[checked]}, learned)


@lesson_testimony.precondition
def _taught(cases: Window[Case], lessons: Window[Lesson], tile: Tile) -> float | Decline:
    if len(lessons) and tile.owns(cases.start).any():
        return 1.0
    return Decline("there is no lesson, or no case to apply it to")
