"""The rule for a witness that the judge was not fitted on."""

from collections.abc import Iterator

import numpy as np
import pytest
from front_door.sounds import PITCHES, RATE, TUNE, tune

import earwitness
from blackboard import Claims, Weights, Window, calibration_error, knowledge_source, probability
from earwitness.witness_weights import Trial, fit_beside
from knowledge_sources import vocabulary
from knowledge_sources.notes import testimony


def heard_with(measures, weights=None):
    @knowledge_source
    def mine(cases: Window[vocabulary.Case]) -> Iterator[Claims[vocabulary.Testimony]]:
        yield testimony.testify("mine", cases, measures(cases), weights=weights)

    return earwitness.transcribe(tune(), rate=RATE, extra=[mine], profile="fast", jobs=1)


def first_terms(result):
    return result.why(at=0.3, pitch=PITCHES[0]).explanation.terms


@pytest.mark.parametrize(
    ("measures", "term"),
    [
        ({"log_odds": -1.5, "other": 7}, -1.5),
        ({"log_odds": -np.inf}, -30),
        ({"log_odds": 1e9}, 30),
        ({"log_odds": np.nan}, None),
        ({"other": 7}, 0),
    ],
)
def test_what_the_judge_adds(measures, term):
    assert first_terms(heard_with(lambda cases: measures)).get("mine") == term


def test_a_witness_with_no_weights_changes_no_note():
    alone = earwitness.transcribe(tune(), rate=RATE, profile="fast")
    assert heard_with(lambda cases: {"height": cases.pitch}).notes == alone.notes


def test_fitted_weights_move_belief_towards_the_truth(tmp_path):
    def measures(cases):
        return {"low": cases.pitch == PITCHES[0]}

    before = heard_with(measures)
    before.save(tmp_path / "a.board")
    examples = [(each, TUNE[1:]) for each in (tmp_path / "a.board", *[before] * 30)]
    weights = earwitness.fit_witness("mine", examples)
    after = heard_with(measures, weights)
    assert [note.pitch for note in after.notes] == PITCHES[1:]
    expected = weights.prior + weights.weights["low"]
    assert first_terms(after)["mine"] == pytest.approx(expected, abs=0.02)
    with pytest.raises(earwitness.CallError, match="did you mean 'mine'"):
        earwitness.fit_witness("mien", [(after, TUNE)])
    with pytest.raises(earwitness.CallError, match="no measure but log_odds"):
        earwitness.fit_witness("mine", [(heard_with(lambda cases: {"log_odds": 1}), TUNE)])


def test_only_news_earns_weight_and_belief_stays_calibrated():
    random = np.random.default_rng(0)
    judged, news, blur = random.normal(0, [[2], [1], [0.3]], (3, 20_000))
    right = random.random(len(judged)) < probability(judged + 1.5 * news)
    measures = {"echo": judged + blur, "news": 100 * news + 400, "still": np.full(len(news), 0.1)}
    fitted = fit_beside([Trial(judged, measures, right)])
    assert fitted.weights == pytest.approx({"echo": 0, "news": 0.015, "still": 0}, abs=0.03)
    assert fitted.weights["news"] == pytest.approx(0.015, rel=0.05)

    def error(weights):
        return calibration_error(probability(judged + sum(weights.terms(measures).values())), right)

    assert error(fitted) < 0.01
    assert error(Weights.fit(measures, right)) > 0.05  # Fitted alone, it counts the echo twice.
