"""The knowledge sources of a command that builds on a transcription, and of those that follow it.

`meta["added"]` names the ones that have joined a board's profile for good.
"""

from collections.abc import Collection, Mapping
from typing import Any

from blackboard import Blackboard, KnowledgeSource
from earwitness.aside import copy_claims
from earwitness.errors import CallError
from earwitness.settings import choose_sources
from knowledge_sources.catalogue import PROFILES
from knowledge_sources.notes.judge.verdict import judge

ADDED = "added"


def sources_with(added: Collection[str], choice: Mapping[str, Any]) -> list[KnowledgeSource]:
    """What `choose_sources` gives for the keywords in `choice`, and the `added` ones as well."""
    if not added:
        return choose_sources(**choice)
    listed = {source.name for source in PROFILES.get(choice.get("profile", "default"), ())}
    extra = [each for each in PROFILES["full"] if each.name in added and each.name not in listed]
    return choose_sources(extra=extra, **choice)


def with_claims_of(old: Blackboard, names: Collection[str]) -> Blackboard:
    """A new board with the claims that some knowledge sources made on an `old` one."""
    board = Blackboard()
    copy_claims(board, old, [name for name in old.declarations if name in names])
    return board


def board_sources(
    meta: Mapping[str, Any], added: Collection[str], choice: Mapping[str, Any]
) -> list[KnowledgeSource] | None:
    """A board's own with its settings, and the `added` ones. None if it has no notes of ours.

    The `parts` and the `model` in `choice` take the place of the board's.
    """
    if judge.name not in (settings := meta.get("settings", {})):
        return None
    shipped = [source.name for source in PROFILES["full"]]
    without = [name for name in shipped if name not in settings and name not in added]
    config = {name: settings[name] for name in shipped if name in settings}
    wanted: dict[str, Any] = {key: choice.get(key) for key in ("parts", "model")}
    try:
        return choose_sources(without, config, profile="full", plugins=None, **wanted)
    except CallError:  # Another release's settings may no longer be ours.
        return None
