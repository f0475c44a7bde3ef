"""A weighed docket: which of its notes stand, and the evidence that they cite or lost to."""

from typing import NamedTuple

import numpy as np

from blackboard import Links, Window, probability
from knowledge_sources.notes.judge.rulings import Docket
from knowledge_sources.notes.judge.weighing import Weighed
from knowledge_sources.units import Bools, Floats, Ints
from knowledge_sources.vocabulary import Case, Ruling, Wish
from knowledge_sources.wishes import barred_by, eased


def shown_terms(weighed: Weighed, docket: Docket) -> dict[str, Floats]:
    """The terms as they are shown and saved. A ruling's is whatever brings the sum to its word."""
    terms = {
        name: np.where(docket.upheld, np.nan, np.round(term * 256) / 256)
        for name, term in weighed.terms.items()
    }
    if (docket.ruling >= 0).any():
        terms["correction"] = docket.fixed - np.nansum(list(terms.values()), axis=0)
    return terms


class Sitting(NamedTuple):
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
