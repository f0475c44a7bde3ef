"""The one knowledge source that writes notes."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np

from blackboard import (
    Claims,
    Decline,
    KnowledgeSource,
    Links,
    Tile,
    Window,
    knowledge_source,
    same,
)
from knowledge_sources.notes.grouping.series import find_series
from knowledge_sources.notes.judge.context import REACH
from knowledge_sources.notes.judge.evidence import case_rows, gather_measures
from knowledge_sources.notes.judge.rulings import Docket
from knowledge_sources.notes.judge.shaping import cents, cut_at_restrikes, velocity
from knowledge_sources.notes.judge.sitting import Sitting, shown_terms
from knowledge_sources.notes.judge.weighing import Panel, shipped_panels, weigh
from knowledge_sources.notes.proposals import HANDOVER
from knowledge_sources.units import Floats, hertz
from knowledge_sources.vocabulary import (
    TILE,
    Candidate,
    Case,
    Held,
    Note,
    Partial,
    Ruling,
    Testimony,
    Tie,
    Tuning,
    Wish,
)

_HOPELESS = 0.05  # A note this unlikely does not list its partials.
_UNHEARD_VELOCITY = 64  # For a note that a person added where no partial was tracked.
_Onward = tuple[Window[Held], Window[Tie]]


def tied_ends(cases: Window[Case], onward: _Onward) -> tuple[Floats, list[Links]]:
    """The cases' ends, carried on by what they run into at a seam, and links to that."""
    end, links = cases.end.copy(), []
    for stretches in (each for each in onward if len(each)):
        found = cases.pairs(stretches, pitch=same(), witness=same())
        seam = found.right.start
        joined = (found.left.start < seam) & (found.left.end >= seam + HANDOVER)
        np.maximum.at(end, found.left_rows[joined], found.right.end[joined])
        links.append(Links(found.left_rows[joined], found.right[joined]))
    return end, links


def _judge(panels: Callable[[], Mapping[str, Panel]]) -> KnowledgeSource:
    @knowledge_source(tile=TILE, margin=REACH, essential=True)
    def judge(
        cases: Window[Case],
        testimony: Window[Testimony],
        candidates: Window[Candidate],
        partials: Window[Partial],
        held: Window[Held],
        ties: Window[Tie],
        tuning: Window[Tuning],
        rulings: Window[Ruling],
        wishes: Window[Wish],
        tile: Tile,
    ) -> Iterator[Claims[Note]]:
        """Weighs all testimony, settles ghosts, and gives each note its velocity and cents."""
        docket = Docket.of(cases, rulings)
        measures = gather_measures(cases, testimony, candidates)
        weighed = weigh(
            (docket.start, docket.end, docket.pitch),
            {name: docket.spread(column) for name, column in measures.items()},
            panels(),
            docket.fixed,
        )
        owned = np.flatnonzero(tile.owns(docket.start))
        terms = shown_terms(weighed, docket)
        sitting = Sitting(docket, cases, rulings, wishes, weighed, terms, owned)
        detuned = tuning.first().cents if tuning else 0.0
        yield _notes(sitting, testimony, partials, (held, ties), detuned)

    judge.precondition(_has_cases)
    return judge


def _has_cases(cases: Window[Case], rulings: Window[Ruling], tile: Tile) -> float | Decline:
    if tile.owns(np.append(cases.start, rulings.start[rulings.played])).any():
        return 1.0
    return Decline("no witness proposed a note here")


def _notes(
    sitting: Sitting,
    testimony: Window[Testimony],
    partials: Window[Partial],
    onward: _Onward,
    tuning: float,
) -> Claims[Note]:
    docket, owned = sitting.docket, sitting.owned
    heard = np.flatnonzero(docket.case[owned] >= 0)
    own, end = sitting.cases[docket.case[owned[heard]]], docket.end.copy()
    end[owned[heard]], tied = tied_ends(own, onward)
    end = cut_at_restrikes(docket.start, end, docket.pitch, sitting.stands())
    end = np.where(docket.upheld, docket.end, end)[owned]

    start, pitch, upheld = docket.start[owned], docket.pitch[owned], docket.upheld[owned]
    series = find_series(
        (start, docket.end[owned], hertz(pitch + tuning / 100)),
        (partials.start, partials.end, partials.hz),
    )
    unheard = upheld & ~series.present.any(axis=1)
    terms = {name: term[owned] for name, term in sitting.terms.items()}
    hopeful = ((sitting.belief() > _HOPELESS) | sitting.stands())[owned]
    about = case_rows(own, testimony)
    against, lost_to = sitting.rivals()
    helped, barred = sitting.wished(end)
    return Claims(
        Note,
        start=start,
        end=end,
        pitch=pitch,
        velocity=np.where(unheard, _UNHEARD_VELOCITY, velocity(series, partials.level)),
        cents=np.rint(cents(series, partials.level) + tuning),
        terms=terms,
        threshold=sitting.threshold[owned],
        because=(
            Links(heard[about[about >= 0]], testimony[about >= 0]),
            *(Links(heard[each.rows], each.evidence) for each in tied),
            sitting.ruled(docket.upheld),
            helped,
        ),
        replaces=(
            Links(heard, own),
            series.links(partials, (hopeful | (docket.ruling[owned] >= 0))[:, None]),
        ),
        against=against,
        lost_to=(*lost_to, barred),
    )


def judge_with(panels: Mapping[str, Panel]) -> KnowledgeSource:
    """The judge, with other weights than those that are shipped."""
    return _judge(lambda: panels)


judge = _judge(shipped_panels)
