"""The plain functions under the event model."""

import numpy as np
import pytest
from events.noises import RATE, scene, sound
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from knowledge_sources.events import network
from knowledge_sources.events.background import steady_background
from knowledge_sources.events.calibration import matched
from knowledge_sources.events.erb import STEPS, Grid, band_centres, erb_spectrogram
from knowledge_sources.events.examples import Mark, choose_step, lone_clip, passages
from knowledge_sources.events.templates import decompose, state_templates
from knowledge_sources.events.tracking import runs
from knowledge_sources.vocabulary import TILE

GRID = Grid(0.04, 16_000)


@seed(0)
@settings(max_examples=20, deadline=None, database=None)
@given(st.sampled_from(STEPS), st.floats(300, 15_000))
def test_a_sine_is_heard_in_its_band_and_at_its_time(step, hz):
    grid, time = Grid(step, 16_000), np.arange(RATE // 2) / RATE
    power = erb_spectrogram(np.sin(2 * np.pi * hz * time) * (time >= 0.2), grid)
    assert abs(power[-6].argmax() - np.abs(band_centres(grid) - hz).argmin()) <= 1
    level = power[:, power[-6].argmax()]
    assert np.argmax(level > level[-6] / 4) * step / 2 == pytest.approx(0.2, abs=step)
    assert round(TILE * RATE) % (2 * grid.hop) == 0


def test_the_step_follows_the_briefest_class():
    assert choose_step({"cough": [1.0], "speech": [2.0]}) == 0.04
    assert choose_step({"chirp": [0.06], "speech": [2.0]}) == 0.01


def test_the_background_is_the_noise_however_busy_the_scene():
    busy, _ = scene([(0.5 * n, ("hum", "hiss")[n % 2]) for n in range(10)], 6.0)
    noise = erb_spectrogram(scene([], 6.0)[0], GRID).mean(axis=0)
    assert np.abs(np.log(steady_background(erb_spectrogram(busy, GRID)) / noise)).max() < 0.7


def test_plca_gives_each_of_two_overlapping_sounds_to_its_class():
    random, labels = np.random.default_rng(0), ("hiss", "hum", "whistle")
    templates = np.array(
        [[state_templates(erb_spectrogram(sound(it, random), GRID)) for _ in "ab"] for it in labels]
    )
    power = erb_spectrogram(scene([(1.0, "hum"), (1.0, "whistle")], 3.0)[0], GRID)
    strength, exemplars, states = decompose(power, steady_background(power), templates)
    hiss, hum, whistle = strength[:, 26:33].mean(axis=1)
    assert min(hum, whistle) > 10 * max(hiss, strength[:, 40:].max())
    assert np.allclose(exemplars.sum(axis=1), 1, atol=1e-4)
    assert np.allclose(states.sum(axis=1), 1, atol=1e-4)
    assert states[2, 0, 25] > 0.5 < states[2, 2, 33]  # The whistle rises through its states.


def test_the_networks_slopes_are_those_of_its_loss():
    random = np.random.default_rng(0)
    layers = [each.astype(float) for each in network.untrained(2, random)]
    inputs = random.normal(size=(1, 40, len(layers[0]) - 1))
    states = random.integers(4, size=(1, 40, 2))

    def loss(weights):
        chances = network.hear_states([weights], inputs[0]).T
        return -np.log(np.take_along_axis(chances, states[0][:, None], axis=1)).mean()

    for number, slope in enumerate(network.gradients(layers, inputs, states)):
        nudge = 1e-7 * random.normal(size=slope.shape)
        moved = [each + nudge if n == number else each for n, each in enumerate(layers)]
        assert loss(moved) - loss(layers) == pytest.approx((slope * nudge).sum(), rel=1e-3)


def test_an_end_that_leads_to_a_beginning_parts_two_events():
    assert list(runs(np.array([0, 1, 2, 3, 1, 1, 3, 0, 2]))) == [(1, 4), (4, 7), (8, 9)]


def test_one_true_event_makes_only_one_found_event_right():
    found = np.array([(0, 1.0, 0), (0.1, 1.0, 0), (0, 1.0, 1), (2.0, 2.2, 0)])
    assert matched(found, np.array([(0, 1.0, 0), (2, 3, 0)])).tolist() == [1, 0, 0, 0]


def test_an_example_is_trimmed_of_silence_and_of_noise():
    samples, [(onset, offset, _)] = scene([(1.0, "hum")], 3.0)
    quiet = np.pad(samples[round(onset * RATE) : round(offset * RATE)], RATE)
    for each in (samples, quiet, quiet[RATE:-RATE]):
        clip = lone_clip("", erb_spectrogram(each, GRID), 0)
        assert len(clip.power) * GRID.step / 2 == pytest.approx(offset - onset, abs=0.1)


def test_a_steady_sound_that_is_tightly_cut_is_kept_whole():
    random = np.random.default_rng(0)
    for power in (erb_spectrogram(sound("hum", random), GRID) for _ in range(20)):
        assert len(lone_clip("", power, 0).power) == len(power)


@seed(0)
@settings(max_examples=60, deadline=None, database=None)
@given(st.lists(st.tuples(st.floats(0, 900), st.floats(1, 90)), max_size=25))
def test_cutting_a_recording_loses_no_event(spans):
    marks = [Mark(start, start + length, 0) for start, length in spans]
    clips = list(passages("", np.ones((1000, 80), np.float32), marks))
    kept = sorted(clip.first + mark.start for clip in clips for mark in clip.marks)
    assert kept == pytest.approx(sorted(mark.start for mark in marks))
    assert all(len(clip.during(mark)) for clip in clips for mark in clip.marks)
