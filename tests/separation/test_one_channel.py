from pathlib import Path

import numpy as np
import pytest
import soundfile
from click.testing import CliRunner
from signals import CHORDS, heard, play

import earwitness
from earwitness.cli import commands
from knowledge_sources import vocabulary
from knowledge_sources.separation.one_channel import grouping
from knowledge_sources.separation.one_channel import stems as rendering
from knowledge_sources.separation.one_channel.sample import HZ
from knowledge_sources.units import hertz

MARY = Path(__file__).parents[2] / "demos" / "recordings" / "mary.ogg"


def beeps(rate, seconds=4):
    """A low buzz, and a high one with a partial above the band that is analysed, overlapping."""
    times = np.arange(round(seconds * rate) + 7) / rate

    def buzz(partials, period):
        wave = sum(np.sin(2 * np.pi * hz * times) for hz in partials if hz < rate / 2)
        return 0.1 * wave * np.clip(8 * np.sin(2 * np.pi * times / period) + 1, 0, 1)

    return np.array([1.5 * buzz([220, 440, 660], 1.0), buzz([1500, 3000, 6000, 9000], 0.7)])


def clarity(wanted, found):
    return 10 * np.log10(np.sum(wanted**2) / np.sum((found - wanted) ** 2))


def separate(audio, rate=None, **options):
    return earwitness.separate(audio, rate=rate, method="nmf", **options)


@pytest.mark.parametrize("sources", [None, 3])
def test_mary_comes_apart_into_its_three_notes(sources):
    result = separate(MARY, sources=sources)
    notes = np.loadtxt(MARY.with_suffix(".truth.csv"), delimiter=",", skiprows=1)
    stems = np.array(list(result.stems.values()))
    peaks = [source.hz for source in result.sources.values()]
    assert len(stems) == 3
    for onset, offset, pitch in notes:
        energies = np.square(stems[:, int(onset * result.rate) : int(offset * result.rate)]).sum(1)
        assert energies.max() > 0.9 * energies.sum()
        assert peaks[energies.argmax()] == pytest.approx(hertz(pitch), rel=0.02)


@pytest.mark.parametrize("rate", [8000, 16_000, 44_100])
def test_two_sounds_are_counted_and_parted_at_any_rate(rate):
    truth = beeps(rate)
    result = separate(truth.sum(axis=0), rate)
    assert (result.names, result.rate) == (["sound1", "sound2"], rate)
    for wanted, stem in zip(truth, result.stems.values(), strict=True):
        assert clarity(wanted, stem) > 20


def test_stems_keep_the_channels_and_add_up_even_if_those_cancel():
    mono = beeps(22_050).sum(axis=0)
    stereo = np.column_stack([mono, -mono]) + 0.1
    stems = separate(stereo, 22_050).stems
    assert len(stems) == 2
    np.testing.assert_allclose(sum(stems.values()), stereo, atol=1e-6)


@pytest.mark.parametrize("sources", [1, 2, 7, 20])
def test_the_count_that_is_asked_for_is_kept(sources):
    audio = beeps(8000, 1)[0]
    stems = separate(audio, 8000, sources=sources).stems
    assert list(stems) == [f"sound{number + 1}" for number in range(sources)]
    np.testing.assert_allclose(sum(stems.values()), audio, atol=1e-6)


def test_sounds_that_overlap_most_of_the_time_are_still_two():
    times = np.arange(96_000) / 16_000
    low, high = (
        0.1 * np.sin(2 * np.pi * hz * times) * np.clip(20 * (np.sin(speed * times) + 0.8), 0, 1)
        for hz, speed in ((200, 5), (1300, 7))
    )
    stems = separate(1.5 * low + high, 16_000).stems
    assert min(map(clarity, (1.5 * low, high), stems.values())) > 20


def test_components_that_rise_together_are_joined_and_a_count_joins_by_register():
    random = np.random.default_rng(0)
    templates = np.eye(len(HZ))[:, [10, 20, 14, 300]] + 1e-6
    activations = random.gamma(0.5, 1, (3, 400))[[0, 0, 1, 2]]
    apart = sum(grouping.APART.terms(grouping.pair_measures(templates, activations)).values())
    spectra = grouping.powers(templates, activations)
    assert grouping.group(apart, spectra).tolist() == [0, 0, 1, 2]
    assert grouping.group(apart, spectra, 2).tolist() == [0, 0, 0, 1]
    assert grouping.group(apart, spectra, 4).tolist() == [0, 1, 2, 3]


def test_noise_is_one_sound_alone_or_beside_a_note():
    high = beeps(16_000)[1]
    noise = np.random.default_rng(0).normal(0, 0.05, len(high))
    assert separate(noise, 16_000).names == ["sound1"]
    bursts = noise * (np.arange(len(high)) % 16_000 < 7000)
    first, second = separate(high + bursts, 16_000).stems.values()
    assert min(clarity(high, first), clarity(bursts, second)) > 8


def test_blocks_are_bounded_and_leave_no_seams(monkeypatch):
    result = separate(beeps(16_000).sum(axis=0), 16_000)
    whole = np.concatenate(list(result.blocks()), axis=1)
    monkeypatch.setattr(rendering, "_MOST_VALUES", 2**15)
    pieces = list(result.blocks())
    assert max(piece.size for piece in pieces) <= 2**15
    np.testing.assert_allclose(np.concatenate(pieces, axis=1), whole, atol=1e-5)


@pytest.mark.parametrize("length", [1, 300, 1500, 160_001])
def test_a_scrap_of_sound_or_of_a_tile_is_no_trouble(length):
    audio = np.sin(np.arange(length) / 5 + 1)
    if length == 1:
        with pytest.raises(earwitness.AudioError):
            separate(audio, 16_000)
    else:
        np.testing.assert_allclose(sum(separate(audio, 16_000).stems.values()), audio, atol=1e-5)


def test_silence_and_senseless_requests_are_refused():
    with pytest.raises(earwitness.AudioError, match="silent"):
        separate(np.zeros(16_000), 16_000)
    with pytest.raises(earwitness.CallError, match="at most 32"):
        separate(MARY, sources=33)
    with pytest.raises(earwitness.CallError, match="no model"):
        separate(MARY, model="any")


def test_the_command_writes_stems_and_a_board_that_explains_them(tmp_path):
    def run(*words):
        done = CliRunner().invoke(commands, list(map(str, words)))
        assert done.exception is None
        return done.output

    call = "separate", MARY, "--method", "nmf", "-o", tmp_path
    run(*call)
    stems = [soundfile.read(path)[0] for path in tmp_path.glob("mary.sound?.wav")]
    np.testing.assert_allclose(sum(stems), soundfile.read(MARY)[0], atol=1e-4)
    assert "up to date" in run(*call)

    board = earwitness.load(tmp_path / "mary.board").board
    said = run(
        "why",
        tmp_path / "mary.board",
        board.query(vocabulary.BlindSource).where(name="sound2").first().id,
    )
    assert "how much the two rise and fall together" in said
    assert "of the spectrum, strongest at" in said
    every = board.query(vocabulary.Component, rejected=True)
    assert "left empty" in run("why", tmp_path / "mary.board", every[every.share.argmin()].id)


def test_components_testify_that_played_notes_rise():
    board = heard(play(CHORDS), profile="full", without="salience").board
    said = board.query(vocabulary.Testimony, replaced=True).where(witness="minimum_volume")
    assert set(said.measures) == {"dip"}
    for onset, _, pitch in CHORDS:
        about = said[(said.pitch == pitch) & (np.abs(said.start - onset) < 0.06)].first()
        assert about.values[0] > 0.5
    found = board.query(vocabulary.ComponentRoll).first()
    assert len({pitch for _, _, pitch in CHORDS} & set(found.pitches)) >= 4
