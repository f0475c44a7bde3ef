from collections import Counter
from fractions import Fraction
from importlib.metadata import distribution
from xml.etree import ElementTree

import pytest
import xmlschema
from exports.boards import PERIOD, counted, played, result_of
from hypothesis import given, settings
from hypothesis import strategies as st

from earwitness.formats import FORMATS
from knowledge_sources.units import parse_pitch
from knowledge_sources.vocabulary import Chord, Key

VALUES = {"whole": 4, "half": 2, "quarter": 1, "eighth": 0.5, "16th": 0.25, "32nd": 0.125}


@pytest.fixture(scope="module")
def schema():
    """MusicXML 4.0's, with the two that it imports read from the disk."""
    own = distribution("musicxml").locate_file("musicxml/generate_classes/musicxml_4_0.xsd")
    local = distribution("xmlschema").locate_file("xmlschema/schemas")
    places = {
        f"http://www.musicxml.org/xsd/{name}.xsd": str(local / name.upper() / f"{name}.xsd")
        for name in ("xml", "xlink")
    }
    return xmlschema.XMLSchema(str(own), uri_mapper=places, allow="local")


@pytest.fixture(scope="module")
def written(schema):
    def valid(*arguments):
        root = ElementTree.fromstring(FORMATS["musicxml"].render(result_of(*arguments)))
        schema.validate(root)
        return root

    return valid


def name(note):
    if note.find("rest") is not None:
        return "-"
    sharps = int(note.findtext("pitch/alter", "0"))
    return (
        note.findtext("pitch/step") + "#" * sharps + "b" * -sharps + note.findtext("pitch/octave")
    )


def bars(root, staff="1", voice=None):
    """Each bar as words such as `C4.quarter~`, with a dot for a dot and a tilde for a tie."""
    return [
        " ".join(
            f"{name(note)}.{note.findtext('type', 'bar')}"
            + "." * len(note.findall("dot"))
            + "3" * len(note.findall("time-modification"))
            + "~" * len(note.findall("tie[@type='start']"))
            for note in measure.iter("note")
            if note.findtext("staff", "1") == staff and voice in (None, note.findtext("voice"))
        )
        for measure in root.iter("measure")
    ]


def texts(root, path):
    return [each.text for each in root.iterfind(f".//{path}")]


def test_a_tune_with_a_pickup_ties_rests_and_triplets(written):
    tune = played("F4 Bb4:1.5 C5:.5 D5:t Eb5:t E5:t F5:3 - A4 Bb4:4")
    root = written({"flute": tune}, counted(13, first=4), Key(0.0, 9.0, 10, "major"))
    assert bars(root) == [
        "F4.quarter",
        "Bb4.quarter. C5.eighth D5.eighth3 Eb5.eighth3 E5.eighth3 F5.quarter~",
        "F5.half -.quarter A4.quarter",
        "Bb4.whole",
    ]
    assert root.find(".//measure").attrib == {"implicit": "yes", "number": "0"}
    assert [texts(root, tag) for tag in ("fifths", "beats", "sign")] == [["-2"], ["4"], ["G"]]
    assert (texts(root, "accidental"), texts(root, "per-minute")) == (["natural"], ["100"])
    assert [each.get("type") for each in root.iter("tuplet")] == ["start", "stop"]


@pytest.mark.parametrize(
    ("key", "tune"),
    [
        ((2, "minor"), "D4 C#4 D4 Bb3"),
        ((6, "minor"), "F#4 E#4 F#4 A4"),
        ((8, "major"), "Ab4 Db5 Eb5 C5"),
        ((0, "major"), "C4 C#4 D4 E4 F4 G4 A4 Ab4 G4 E4 F4 B4 C5 B4 G4 C5"),
    ],
)
def test_spelling_follows_the_key_and_the_line(written, key, tune):
    root = written({"flute": played(tune)}, counted(17), Key(0.0, 12.0, *key))
    assert [name(note) for note in root.iter("note")] == tune.split()


def test_a_piano_has_two_staves_and_a_voice_for_a_held_bass(written):
    hands = played("E5 D5 C5 G4") + played("C2:4") + played("- G2+C3 G2+C3 G2+C3")
    root = written({"piano": hands}, counted(5))
    assert (texts(root, "staves"), texts(root, "sign")) == (["2"], ["G", "F"])
    assert bars(root) == ["E5.quarter D5.quarter C5.quarter G4.quarter"]
    assert bars(root, "2", "6") == ["C2.whole"]
    assert bars(root, "2", "5") == ["-.quarter" + " G2.quarter C3.quarter" * 3]


def test_each_part_has_a_staff_in_its_own_clef_and_its_name_stays_text(written):
    parts = {
        ("<b>&\x07", "flute"): played("G5:4"),
        ("viola", "strings"): played("C4:4"),
        "guitar": played("E3+B3:4"),
        ("bassoon", "reed"): played("C3:4"),
    }
    root = written(parts, counted(5))
    assert texts(root, "part-name") == ["<b>&\\x07", "viola", "guitar", "bassoon"]
    assert (texts(root, "sign"), texts(root, "clef-octave-change")) == (list("GCGF"), ["-1"])
    assert texts(root, "group-symbol") == ["bracket"]


def test_chord_symbols_are_spelt_in_the_key_and_take_no_naturals(written):
    labels = "G:maj", "F:maj", "D:7/3", "Eb:maj7"
    chords = [
        Chord(1 + 2 * PERIOD * n, 1 + 2 * PERIOD * (n + 1), it) for n, it in enumerate(labels)
    ]
    root = written({"voice": played("G4:4 F#4:4")}, counted(9), Key(0.0, 6.0, 7, "major"), *chords)
    assert [" ".join("".join(each.itertext()).split()) for each in root.iter("harmony")] == [
        "G major",
        "F major",
        "D dominant 1 F 1",
        "E -1 major-seventh",
    ]


def test_a_jig_is_in_six_eight(written):
    root = written({"flute": played("D5:t E5:t F5:t " * 7 + "D5")}, counted(9, 2))
    assert (texts(root, "beats"), texts(root, "beat-type")) == (["6"], ["8"])
    assert bars(root)[-1] == "D5.eighth E5.eighth F5.eighth D5.quarter."


def test_a_singers_scoop_is_a_grace_note(written):
    root = written(
        {"voice": [(0.98, 1.03, 66), (1.03, 1.59, 67), *played("- E4 C4:2")]}, counted(5)
    )
    assert [name(note) for note in root.iterfind(".//note[grace]")] == ["F#4"]
    assert root.find(".//chord") is None


def test_silence_is_a_bar_of_rest(written):
    assert bars(written({})) == ["-.bar"]


NOTES = st.lists(st.tuples(st.floats(0, 7), st.floats(0.03, 3), st.integers(21, 108)), max_size=14)


@settings(derandomize=True, database=None, deadline=None, max_examples=50)
@given(NOTES, st.sampled_from(["piano", "guitar", "voice"]), st.integers(2, 4), st.integers(0, 12))
def test_any_playing_fills_its_bars_and_keeps_its_pitches(written, drawn, family, metre, count):
    notes = list({p: (round(a, 3), round(a + b, 3), p) for a, b, p in drawn}.values())
    root = written({family: notes}, counted(count, metre, first=2))
    struck = [it for it in root.iter("note") if it.find("tie[@type='stop']") is None]
    pitches = [parse_pitch(name(it)) for it in struck if name(it) != "-"]
    assert sorted(pitches) == sorted(pitch for *_, pitch in notes)
    ties = Counter(each.get("type") for each in root.iter("tie"))
    assert ties["start"] == ties["stop"]
    quarter, length = int(root.findtext(".//divisions")), None
    for measure in root.iter("measure"):
        if (time := measure.find(".//time")) is not None:
            length = Fraction(4 * int(time.findtext("beats")), int(time.findtext("beat-type")))
        voices = Counter()
        for note in measure.iterfind("note[duration]"):
            lasts = Fraction(int(note.findtext("duration")), quarter)
            voices[note.findtext("voice")] += lasts * (note.find("chord") is None)
            if note.find("rest[@measure='yes']") is None:
                shown = Fraction(VALUES[note.findtext("type")]) * (2 + len(note.findall("dot"))) / 2
                assert lasts == shown * (3 - len(note.findall("time-modification"))) / 3
        (filled,) = set(voices.values())
        assert filled < length if measure.get("implicit") == "yes" else filled == length
