"""The hypothesis types that knowledge sources about sound share, with one module a subject.

Import any of them from here. Times are in seconds, and pitches are MIDI numbers on the recording's
own tuning.
"""

# ruff: noqa: F403 - a new type is offered by being declared in its subject's module

from blackboard import Hypothesis
from knowledge_sources.vocabulary.corrections import *
from knowledge_sources.vocabulary.events import *
from knowledge_sources.vocabulary.harmony import *
from knowledge_sources.vocabulary.learners import *
from knowledge_sources.vocabulary.notes import *
from knowledge_sources.vocabulary.options import *
from knowledge_sources.vocabulary.parts import *
from knowledge_sources.vocabulary.repeats import *
from knowledge_sources.vocabulary.rhythm import *
from knowledge_sources.vocabulary.separation import *
from knowledge_sources.vocabulary.spectrum import *
from knowledge_sources.vocabulary.speech import *
from knowledge_sources.vocabulary.structure import *
from knowledge_sources.vocabulary.tiles import *
from knowledge_sources.vocabulary.tiles import Framed

TYPES: tuple[type[Hypothesis], ...] = tuple(
    kind
    for kind in list(globals().values())
    if isinstance(kind, type)
    and issubclass(kind, Hypothesis)
    and kind.__module__.startswith(__name__)
    and kind is not Framed
)
"""Every type in these modules, for `Blackboard.load`."""
