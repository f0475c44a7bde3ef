"""Follows a note across tiles, so that one longer than any margin is still one note."""

from collections.abc import Iterator

from blackboard import Claim, Window, knowledge_source
from knowledge_sources.notes.proposals import HANDOVER
from knowledge_sources.vocabulary import Held, Tie


@knowledge_source(essential=True, seldom=True)
def ties(held: Window[Held]) -> Iterator[Claim[Tie]]:
    """Joins the stretches of a pitch that sounds on through a whole tile."""
    later: dict[tuple[int, str], tuple[Held, float]] = {}
    for each in reversed(list(held)):
        onward, end = later.get((each.pitch, each.witness), (None, each.end))
        if onward is not None and each.end >= onward.start + HANDOVER:
            yield Claim(Tie(each.start, end, each.pitch, each.witness), because=(each, onward))
        else:
            end = each.end
        later[each.pitch, each.witness] = each, end
