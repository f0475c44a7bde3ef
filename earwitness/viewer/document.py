"""The page as one HTML document, with its style, its modules and, offline, all of its data."""

import gzip
import hashlib
import html
import json
from base64 import b64encode
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path
from string import Template

from earwitness.result import Transcription
from earwitness.viewer.content import Content, title_of
from earwitness.viewer.sound import sound_or_notice

_START = 'import "page/main.js";'


def offline_page(result: Transcription) -> bytes:
    """One file that needs nothing else, and asks for nothing."""
    content = Content(result, *sound_or_notice(result.board, Path()))
    # The board is for one thread. The codecs can work beside it, on another.
    beside = ThreadPoolExecutor(1)
    try:
        sounds = beside.map(_packed, content.from_sound.values())
        resources = {name: _packed(make) for name, make in content.from_board.items()}
        resources.update(zip(content.from_sound, sounds, strict=True))
    finally:
        beside.shutdown(cancel_futures=True)
    return page(title_of(result), resources)


def page(title: str, resources: Mapping[str, str]) -> bytes:
    """The document. Without packed `resources`, it asks its own server for them."""
    sources = {
        file.name: file.read_text("utf-8")
        for file in sorted(files(__package__).joinpath("page").iterdir(), key=lambda f: f.name)
        if file.name.endswith((".html", ".css", ".js"))
    }
    # A module in a data address has no neighbours, so an import map names them.
    addresses = {
        f"page/{name}": "data:text/javascript;charset=utf-8;base64,"
        + _base64(code.replace(' "./', ' "page/').encode())
        for name, code in sources.items()
        if name.endswith(".js")
    }
    modules, style = json.dumps({"imports": addresses}, indent=0), sources["style.css"]
    policy = (
        f"default-src 'none'; script-src {_hash(modules)} {_hash(_START)} data:; "
        f"style-src {_hash(style)}; img-src data:; base-uri 'none'; form-action 'none'"
    )
    blocks = {
        name: f'<script type="application/gzip" id="/{name}">{resources[name]}</script>'
        for name in sorted(resources, key=_tile_of)
    }
    document = Template(sources["index.html"]).substitute(
        policy=policy if resources else f"{policy}; connect-src 'self'",
        title=html.escape(title),
        style=style,
        modules=modules,
        start=_START,
        outline=blocks.pop("outline", ""),
        resources="\n".join(blocks.values()),
    )
    return document.encode()


def _packed(make: Callable[[], bytes]) -> str:
    return _base64(gzip.compress(make(), 6, mtime=0))


def _tile_of(name: str) -> int:
    last = name.rpartition("/")[2]
    return int(last) if last.isdecimal() else 0


def _base64(data: bytes) -> str:
    return b64encode(data).decode()


def _hash(text: str) -> str:
    return f"'sha256-{_base64(hashlib.sha256(text.encode()).digest())}'"
