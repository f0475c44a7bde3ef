"""File names that are made from other files' names, and must still fit the file system."""

import hashlib
import os

_LONGEST = 255  # Bytes. Windows counts 16-bit units, of which there are never more.


def fitting(name: str, suffix: str) -> str:
    """`name` and then `suffix`. If that is too long, the end of `name` gives way to its hash."""
    if len(os.fsencode(name + suffix)) <= _LONGEST:
        return name + suffix
    ending = f"~{hashlib.sha256(os.fsencode(name)).hexdigest()[:8]}{suffix}"
    while name and len(os.fsencode(name + ending)) > _LONGEST:
        name = name[:-1]
    return name + ending
