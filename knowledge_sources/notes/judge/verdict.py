"""The one knowledge source that writes notes."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from blackboard import (
    Claims,
    Decline,
    KnowledgeSource,
    Links,
    Tile,
    Window,
    knowledge_source,
    probability,
    same,
)
from knowledge_sources.notes.grouping.series import find_series
from knowledge_sources.notes.judge.context import REACH
from knowledge_sources.notes.judge.evidence import case_rows, gather_measures
from knowledge_sources.notes.judge.rulings import Docket
from knowledge_sources.notes.judge.shaping import cents, cut_at_restrikes, velocity
from knowledge_sources.notes.judge.weighing import Panel, Weighed, shipped_panels, weigh
from knowledge_sources.notes.proposals import HANDOVER
from knowledge_sources.units import Bools, Floats, Ints, hertz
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
from knowledge_sources.wishes import barred_by, eased

_HOPELESS = 0.05  # A note this unlikely does not list its partials.
_UNHEARD_VELOCITY = 64  # For a note that a person added where no partial was tracked.
_Onward = tuple[Window[Held], Window[Tie]]


def tied_ends(cases: Window[Case], onward: _Onward) -> tuple[Floats, list[Links]]:
    """The cases' ends, carried on by what they run into at a seam, and links to that."""
    end, links = cases.end.copy(), []
    for stretches in filter(len, onward):
        found = cases.pairs(stretches, pitch=same(), witness=same())
        seam = found.right.start
        joined = (found.left.start < seam) & (found.left.end >= seam + HANDOVER)
        np.maximum.at(end, found.left_rows[joined], found.right.end[joined])
        links.append(Links(found.left_rows[joined], found.right[joined]))
    return end, links


def shown_terms(weighed: Weighed, docket: Docket) -> dict[str, Floats]:
    """The terms as they are shown and saved. A ruling's is whatever brings the sum to its word."""
    terms = {
        name: np.where(docket.upheld, np.nan, np.round(term * 256) / 256)
        for name, term in weighed.terms.items()
    }
    if (docket.ruling >= 0).any():
        terms["correction"] = docket.fixed - np.nansum(list(terms.values()), axis=0)
    return terms


@dataclass(frozen=True)
class _Hearing:
    """A docket once it is weighed, and the rows of it that one tile `owned`."""

    docket: Docket
    cases: Window[Case]
    rulings: Window[Ruling]
    wishes: Window[Wish]
    weighed: Weighed
    terms: dict[str, Floats]
    owned: Ints

    @property
    def threshold(self) -> Floats:
        return eased(self.weighed.threshold, self.wishes)

    def belief(self, without: str = "") -> Floats:
        kept = [term for name, term in self.terms.items() if name != without]
        return probability(np.nansum(kept, axis=0))

    def stands(self, without: str = "") -> Bools:
        return self.belief(without) >= self.threshold

    def wished(self, end: Floats) -> tuple[Links, Links]:
        """Links from the owned that stand only through a wish, and from those that fall to one."""
        docket, owned, wishes = self.docket, self.owned, self.wishes
        stands, usually = self.stands()[owned], (self.belief() >= self.weighed.threshold)[owned]
        wish = barred_by(wishes, docket.start[owned], end, docket.pitch[owned])
        wish[~stands | docket.upheld[owned]] = -1
        for row in np.flatnonzero(wishes.option == "sensitivity"):
            wish[(stands != usually) & (wish < 0)] = row
        helped = np.append(wishes.option == "sensitivity", False)[wish] & stands
        kept, lost = np.flatnonzero(helped), np.flatnonzero((wish >= 0) & ~helped)
        return Links(kept, wishes[wish[kept]]), Links(lost, wishes[wish[lost]])

    def cite(self, which: Bools, rows: Ints) -> tuple[Links, Links]:
        """Links from `which` of the owned to `rows` of the docket: a case, or a person's note."""
        case, ruling = self.docket.case[rows], self.docket.ruling[rows]
        heard, added = np.flatnonzero(which & (case >= 0)), np.flatnonzero(which & (case < 0))
        return Links(heard, self.cases[case[heard]]), Links(added, self.rulings[ruling[added]])

    def ruled(self, which: Bools) -> Links:
        """Links from those owned that are among `which` to their rulings."""
        rows = np.flatnonzero(which[self.owned])
        return Links(rows, self.rulings[self.docket.ruling[self.owned[rows]]])

    def rivals(self) -> tuple[tuple[Links, ...], tuple[Links, ...]]:
        """The evidence against the owned, and what they lost to."""
        owned, accepted = self.owned, self.stands()
        rival = self.weighed.ghost_of[owned]
        haunted = (rival >= 0) & accepted[rival] & ~self.docket.upheld[owned]
        ghost = haunted & (self.stands(without="ghost") & ~accepted)[owned]
        nearby = ghost & np.isin(rival, owned)
        beside = Links(np.flatnonzero(nearby), owned.searchsorted(rival[nearby]))
        beaten = (beside, *self.cite(ghost & ~nearby, rival), self.ruled(self.docket.overruled))
        return self.cite(haunted & ~ghost, rival), beaten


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
        hearing = _Hearing(docket, cases, rulings, wishes, weighed, terms, owned)
        detuned = tuning.first().cents if tuning else 0.0
        yield _notes(hearing, testimony, partials, (held, ties), detuned)

    judge.precondition(_has_cases)
    return judge


def _has_cases(cases: Window[Case], rulings: Window[Ruling], tile: Tile) -> float | Decline:
    if tile.owns(np.append(cases.start, rulings.start[rulings.played])).any():
        return 1.0
    return Decline("no witness proposed a note here")


def _notes(
    hearing: _Hearing,
    testimony: Window[Testimony],
    partials: Window[Partial],
    onward: _Onward,
    tuning: float,
) -> Claims[Note]:
    docket, owned = hearing.docket, hearing.owned
    heard = np.flatnonzero(docket.case[owned] >= 0)
    own, end = hearing.cases[docket.case[owned[heard]]], docket.end.copy()
    end[owned[heard]], tied = tied_ends(own, onward)
    end = cut_at_restrikes(docket.start, end, docket.pitch, hearing.stands())
    end = np.where(docket.upheld, docket.end, end)[owned]

    start, pitch, upheld = docket.start[owned], docket.pitch[owned], docket.upheld[owned]
    series = find_series(
        (start, docket.end[owned], hertz(pitch + tuning / 100)),
        (partials.start, partials.end, partials.hz),
    )
    unheard = upheld & ~series.present.any(axis=1)
    terms = {name: term[owned] for name, term in hearing.terms.items()}
    hopeful = ((hearing.belief() > _HOPELESS) | hearing.stands())[owned]
    about = case_rows(own, testimony)
    against, lost_to = hearing.rivals()
    helped, barred = hearing.wished(end)
    return Claims(
        Note,
        start=start,
        end=end,
        pitch=pitch,
        velocity=np.where(unheard, _UNHEARD_VELOCITY, velocity(series, partials.level)),
        cents=np.rint(cents(series, partials.level) + tuning),
        terms=terms,
        threshold=hearing.threshold[owned],
        because=(
            Links(heard[about[about >= 0]], testimony[about >= 0]),
            *(Links(heard[each.rows], each.evidence) for each in tied),
            hearing.ruled(docket.upheld),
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
