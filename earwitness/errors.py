"""What the front door raises. Each message is one line that names the culprit and the cause."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager


class EarwitnessError(Exception):
    """The base of every error that the front door raises on purpose."""


class CallError(EarwitnessError, ValueError):
    """An argument or a setting is wrong, whatever the audio."""


class AudioError(EarwitnessError, ValueError):
    """The audio cannot be read, or is past a limit."""


class PluginError(EarwitnessError):
    """A plug-in cannot be loaded, or its knowledge sources cannot join the others."""


class ModelError(EarwitnessError, ValueError):
    """A file is not a model that this release can read."""


class NotesError(EarwitnessError, ValueError):
    """A table or a MIDI file of notes cannot be read."""


class LabelError(EarwitnessError, ValueError):
    """A file of labels cannot be understood, or does not fit its recording."""


class OutputError(EarwitnessError):
    """A result cannot be written, or would replace a file that is not ours to replace."""


class InTheWayError(OutputError):
    """A file that is not ours to replace is where a result must go."""


class DamagedAudioWarning(UserWarning):
    """Only part of the audio could be read."""


class MissingAudioWarning(UserWarning):
    """A file was written without its sound or bends, because the recording has moved or changed."""


@contextmanager
def blaming(culprit: object, kind: type[EarwitnessError]) -> Iterator[None]:
    """Turn an operating system's error into one of ours that names `culprit`."""
    try:
        yield
    except OSError as error:
        raise kind(f"{culprit}: {error.strerror or error}") from error


def require_known(name: str, known: Collection[str], what: str, listing: str = "") -> None:
    """Refuse a name that is not `known`. Offer the nearest, or else the `listing`, or them all."""
    if name not in known:
        from difflib import get_close_matches

        spelt, wanted = {each.lower(): each for each in known}, str(name).lower()
        nearest = get_close_matches(wanted, spelt, n=1) or [s for s in spelt if wanted in s]
        choices = f"choose from {', '.join(known)}" if known else "there are none"
        hint = f"did you mean {spelt[nearest[0]]!r}?" if nearest and wanted else listing or choices
        raise CallError(f"{name!r} is not {what}: {hint}")
