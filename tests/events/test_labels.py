"""Label files, as people save them and as we write them."""

import csv
import io

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from earwitness import LabelError
from earwitness.events.labels import parse_labels, read_labels
from earwitness.events.listing import FoundEvent, audacity_labels, events_csv

WANTED = [(0.5, 1.25, "dog"), (62.0, 63.5, "Tür zu")]
RAVEN = "Selection\tView\tChannel\tBegin Time (s)\tEnd Time (s)\tLow Freq (Hz)\tHigh Freq (Hz)\t"
SAVED = {
    "plain": "onset,offset,label\n0.5,1.25,dog\n62,63.5,Tür zu\n",
    "no header": "0.5,1.25,dog\r62,63.5,Tür zu",
    "German": "sep=;\r\nMeine Geräusche;;\r\n;;\r\nBeginn;Ende;Klasse\r\n0,5;1,25;dog\r\n"
    "62;63,5;Tür zu\r\n;;\r\n",
    "semicolons alone": "0,5;1,25;dog\n62,0;63,5;Tür zu\n",
    "quoted commas": 'Start,End,Label\n"0,5","1,25",dog\n62,"63,5","Tür zu"\n',
    "reordered": "Species | Notes | Start time | Duration\nTür zu | far | 62 | 1.5\ndog||.5|.75\n",
    "label first": "dog,0.5,1.25\nTür zu,62,63.5\n",
    "clock": "start,end,class\n00:00:00.500,0:01.25,dog\n1:02,0:01:03.5,Tür zu\n",
    "milliseconds": "start_ms,end (ms),label\n500,1250,dog\n62000,63500,Tür zu\n",
    "index": ",onset,offset,label\n0,0.5,1.25,dog\n1,62,63.5,Tür zu\n",
    "spaces": "# mine\n0.5  1.25 dog\n62 63.5 Tür zu\n",
    "Audacity": "0,500000\t1,250000\tdog\n\\\t100,0\t-1,0\n62,000000\t63,500000\tTür zu\n",
    "Raven": f"{RAVEN}Who\n1\tWaveform 1\t1\t0.5\t1.25\t0\t900\t\n"
    "1\tSpectrogram 1\t1\t0.5\t1.25\t0\t900\tdog\n2\tWaveform 1\t1\t62\t63.5\t0\t900\tTür zu\n"
    "2\tSpectrogram 1\t1\t62\t63.5\t0\t900\tTür zu\n",
}


def events(rows):
    return [row[:3] for row in rows]


@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_same_events(form):
    assert events(parse_labels(SAVED[form])) == WANTED


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(tmp_path, encoding):
    (path := tmp_path / "a.csv").write_bytes(SAVED["German"].encode(encoding))
    assert events(read_labels(path)) == WANTED


def test_a_raven_table_of_several_files_counts_from_the_start_of_each():
    text = f"{RAVEN}Begin Path\tFile Offset (s)\tAnnotation\n"
    text += "1\tSpectrogram 1\t1\t602\t603\t0\t900\tC:\\birds\\b.wav\t2\twren\n"
    assert parse_labels(text) == [(2, 3, "wren", "b.wav", 2)]


def test_times_alone_are_one_class_and_labels_may_be_numbers():
    assert events(parse_labels(f"{RAVEN}\n1\tWaveform 1\t1\t1\t2\t0\t9\n")) == [(1, 2, "event")]
    assert events(parse_labels("1.5\t2\t07\n3\t4\t7\n")) == [(1.5, 2, "07"), (3, 4, "7")]
    assert parse_labels("onset,offset,label\n") == parse_labels("") == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("onset,offset,label\n1,2,a\n3,soon,b\n", "line 3: 'soon' is not a time"),
        ("1\t2\ta\n4\t3\tb\n", "line 2: it ends at 3 s, before"),
        ("onset,offset,label\n0,5,1,25,dog\n", "line 2: it has more cells"),
        ("0,5,1,25,dog\n", "line 1: it is not clear which"),
        ("start;end;label\n1.5;1,234;a\n", "decimal or thousands"),
        ("start_sample,end_sample,label\n0,44100,a\n", "not samples"),
        ("n/a\t2\ta\n3\t4\tb\n", "line 1: it does not have an onset"),
        ("onset,offset,label\n#DIV/0!,2,a\n", "line 2: '#DIV/0!' is not a time"),
        ("-1,2,a\n", "not a time in the recording"),
        ("Recorded in my garden.\n", "no row has an onset"),
    ],
)
def test_what_cannot_be_read_safely_is_refused_with_its_line(text, cause):
    with pytest.raises(LabelError, match=cause):
        parse_labels(text)


@seed(0)
@settings(max_examples=150, deadline=None, database=None)
@given(st.text('0123456789.,;:\t\n\r "\\-eonsetfd\0', max_size=60))
def test_any_text_gives_sane_events_or_a_label_error(text):
    try:
        rows = parse_labels(text)
    except LabelError:
        return
    assert all(0 <= row.onset <= row.offset < float("inf") for row in rows)


@seed(0)
@settings(max_examples=150, deadline=None, database=None)
@given(
    st.text('ab1é ,;=+-@"|', min_size=1, max_size=8)
    .map(lambda it: " ".join(it.split()))
    .filter(bool)
)
def test_our_csv_holds_no_formula_and_reads_back(label):
    text = events_csv([FoundEvent("", 1.0, 2.5, label, 0.75)]).decode()
    for delimiter in ",;":
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in row]
        assert not any(cell.strip().startswith(tuple("=+-@")) for cell in cells)
    assert events(parse_labels(text)) == [(1.0, 2.5, label)]


def test_audacity_labels_keep_to_one_line():
    found = [FoundEvent("", 1.0, 2.5, 'a\t"b, c\nd', 0.5)]
    assert audacity_labels(found) == b'1.0000\t2.5000\ta "b, c d\n'
    assert events(parse_labels(audacity_labels(found).decode())) == [(1, 2.5, 'a "b, c d')]
