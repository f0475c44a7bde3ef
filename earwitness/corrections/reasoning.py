"""Putting corrections on a finished board, and reasoning again about only what they touch."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from blackboard import Blackboard, Hypothesis, KnowledgeSource
from blackboard.fields import BULK
from earwitness.corrections.record import Correction, corrections_on
from earwitness.steering import WISHES, Chosen
from knowledge_sources.relabelling import relabelled_chords
from knowledge_sources.vocabulary import Wish
from knowledge_sources.wishes import cropping
from scheduler import Scheduler


def amend(
    board: Blackboard, sources: Iterable[KnowledgeSource], corrections: Sequence[Correction]
) -> None:
    """Post these corrections, retract any others, and reason again."""
    with amending(board, sources):
        post_corrections(board, corrections)


@contextmanager
def amending(
    board: Blackboard, sources: Iterable[KnowledgeSource], *, cropped: bool = False
) -> Iterator[None]:
    """Answer the block's changes to the premises, by firing what needs no new measurement.

    Those are the knowledge sources that work by tile and read no bulk arrays. Summaries of the
    whole recording and earlier rounds stay as they are, which keeps a correction local.
    `cropped` says that the board is about to have a time range.
    """
    local = {each.name: each for each in (relabelled_chords, *sources) if _is_local(each)}
    if cropped or cropping.name in board.declarations:
        local[cropping.name] = cropping
    scheduler = Scheduler(board, local.values(), amending=True)
    yield
    scheduler.run()


def post_corrections(board: Blackboard, corrections: Sequence[Correction]) -> None:
    """Make these the only corrections among the premises, and list them in `meta`."""
    held, wanted = (
        [premise for each in side for premise in each.premises]
        for side in (corrections_on(board), corrections)
    )
    _post_only(board, held, wanted)
    board.meta["corrections"] = [each.to_dict() for each in corrections]


def post_wishes(board: Blackboard, wishes: Chosen) -> None:
    """Make these the only wishes among the premises, and list them in `meta`."""
    _post_only(board, board.query(Wish), [Wish(*each) for each in wishes.items()])
    board.meta[WISHES] = dict(wishes)


def _post_only(board: Blackboard, held: Iterable[Hypothesis], wanted: Iterable[Hypothesis]) -> None:
    held, wanted = dict.fromkeys(held), dict.fromkeys(wanted)
    board.retract(premise for premise in held if premise not in wanted)
    if fresh := [premise for premise in wanted if premise not in held]:
        board.post(fresh)


def _is_local(source: KnowledgeSource) -> bool:
    return source.tile is not None and not any(
        read.previous or BULK in read.kind.schema.fields.values() for read in source.signature.reads
    )
