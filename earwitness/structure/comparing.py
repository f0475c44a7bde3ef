"""Why two bars of a part share a label, or why they do not."""

from collections.abc import Sequence

from blackboard import Blackboard
from earwitness.account import Account, account_of
from earwitness.errors import CallError, require_known
from earwitness.structure.listing import structure_on
from earwitness.wording import Branch, summed, tree
from knowledge_sources.vocabulary import Motif, Repeat, Resemblance, Rest


def account_of_bars(board: Blackboard, part: str | None, bars: Sequence[int] | None) -> Account:
    """The evidence for a part's label in one bar, or how two bars compare. Bars count from 1."""
    structure = structure_on(board)
    if not structure.parts:
        raise CallError(f"there is {structure.summary}")
    if part is None or bars is None or len(bars) not in (1, 2):
        raise CallError("ask about the structure with a part, and one bar or two")
    names = [each.name for each in structure.parts]
    if len(begun := [name for name in names if name.lower().startswith(part.lower())]) == 1:
        part = begun[0]
    require_known(part, names, "a part of the structure")
    for bar in bars:
        if bar not in range(1, len(structure.bars)):
            raise CallError(f"the bars count from 1 to {len(structure.bars) - 1}: {bar!r}")
    played = []
    for bar in bars:
        if not (motif := board.query(Motif).where(layer=part, bar=bar)):
            rests = board.query(Rest).where(layer=part)
            return account_of(
                board, rests[(rests.column("first") <= bar) & (bar <= rests.last)].first()
            )
        played.append(motif.first())
    if len(set(played)) == 1:
        return account_of(board, played[0])
    return _compared(board, *sorted(played, key=lambda motif: motif.bar))


def _compared(board: Blackboard, early: Motif, late: Motif) -> Account:
    both = f"bars {early.bar} and {late.bar}"
    if early.letter != late.letter:
        verdict = f"{both} differ: they are {early.label} and {late.label}"
    elif early.label != late.label:
        verdict = f"{both} are {early.label} and {late.label}: one is the other, transposed"
    else:
        verdict = f"{both} share the label {early.label}"
    moved = early.letter == late.letter and early.label != late.label
    branches = [] if moved else _measured(board, early, late)
    cited = [each for motif in (early, late) for each in board.evidence(motif, Repeat)]
    for repeat in dict.fromkeys(_leading_on(cited, {early.bar, late.bar})):
        why = board.why(repeat, depth=0)
        branches.append((str(repeat).removeprefix(f"{repeat.layer}: "), list(summed(why))))
    text = "\n".join([f"{early.layer}: {verdict}", *tree(branches)])
    return Account(
        text, account_of(board, late).explanation, other=account_of(board, early).explanation
    )


def _leading_on(repeats: Sequence[Repeat], bars: set[int]) -> list[Repeat]:
    """The repeats that lead from these bars to their models, and on to those models' origins."""
    reached = bars | {each.model for each in repeats if each.bar in bars}
    return [each for each in repeats if each.bar in reached]


def _measured(board: Blackboard, early: Motif, late: Motif) -> list[Branch]:
    branches: list[Branch] = []
    for table in board.query(Resemblance).where(layer=early.layer):
        first, second = early.bar - 1, late.bar - 1
        alike, apart = table.hundredths[first, second], table.hundredths[second, first] / 100
        near = apart <= table.tolerance
        lines = [
            f"they are {alike}% alike",
            f"their distance is {apart:.2f}, and that of repeats is within {table.tolerance:.2f}",
        ]
        if near != (early.label == late.label):
            nearer = "nearer to other bars" if near else "near to the rest"
            lines.append(f"but a label goes by the mean over its bars, and each is {nearer}")
        branches.append(("as they sound", lines))
    return branches
