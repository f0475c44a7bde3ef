"""The manual's links lead somewhere, and its reference pages leave nothing out."""

import re
from pathlib import Path

import click

import earwitness
from earwitness.cli import commands
from earwitness.formats import FORMATS

ROOT = Path(__file__).resolve().parents[2]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w\- ]", "", each.lower()).replace(" ", "-") for each in headings}


def unmentioned(names, page):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return [name for name in names if not re.search(rf"`{re.escape(name)}(?![\w-])", text)]


def leaves(group):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from ((f"{name} {inner}", leaf) for inner, leaf in leaves(command))
        else:
            yield name, command


def test_every_link_leads_to_a_file_and_a_heading():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / name if name else page
            assert target.exists(), (page.name, name)
            assert not anchor or anchor in anchors(target), (page.name, name, anchor)


def test_the_command_line_page_has_every_command_and_option():
    found = dict(leaves(commands))
    options = {
        (each.secondary_opts or each.opts)[-1]
        for command in found.values()
        for each in command.params
        if isinstance(each, click.Option)
    }
    assert unmentioned([*found, *options], "command-line.md") == []


def test_the_python_page_has_every_public_name():
    members = [name for name in dir(earwitness.Transcription) if not name.startswith("_")]
    assert unmentioned([*earwitness.__all__, *members], "python.md") == []


def test_the_formats_page_has_every_format():
    files = [f"NAME{each.suffix}" for each in FORMATS.values()]
    assert unmentioned([*FORMATS, *files], "file-formats.md") == []


def test_the_help_cuts_no_summary_short(run):
    for arguments in (["--help"], ["learn", "--help"]):
        assert "..." not in run(*arguments).out.partition("Commands:")[2]
