from collections.abc import Iterator

import numpy as np
import pytest
from framework import toy
from framework.toy import Blip, Echo, Event, Gain, Tally

from blackboard import Blackboard, Claim, Decline, Weights, Window, knowledge_source, time_spent
from scheduler import KnowledgeSourceError, Scheduler, best_first, first_in_first_out, focus


def copier():
    @knowledge_source(tile=1.0)
    def copy(blips: Window[Blip], table: object = None) -> Iterator[Claim[Echo]]:
        for blip in blips:
            yield Claim(Echo(blip.start, blip.end, blip.channel), because=blip, threshold=0.5)

    copy.precondition(lambda blips: blips.belief.max())
    return copy


def waiting(beliefs, sources=None, **options):
    board = Blackboard()
    board.post(Claim(Blip(n + 0.25, n + 0.5, 0), belief=each) for n, each in enumerate(beliefs))
    return Scheduler(board, sources or [copier()], **options)


@pytest.mark.parametrize(
    ("strategy", "order"),
    [(best_first, [1, 3, 0, 2]), (first_in_first_out, [0, 1, 2, 3]), (focus(2, 2.5), [2, 1, 3, 0])],
)
def test_steps_follow_the_agenda(strategy, order):
    scheduler = waiting([0.6, 0.9, 0.1, 0.7], strategy=strategy)
    assert [task.start for task in scheduler.agenda] == order
    assert scheduler.pending == 4
    assert [entry.start for entry in iter(scheduler.step, None)] == order
    assert scheduler.agenda == [] and scheduler.pending == 0


@pytest.mark.parametrize(("level", "first"), [(Echo, "copy"), (Event, "loners")])
def test_a_focus_on_a_level_writes_that_type_first(level, first):
    scheduler = waiting([0.9], [copier(), toy.loners], strategy=focus(level=level))
    scheduler.board.post(Blip(20.0, 21.0, 0))
    scheduler.step()
    assert scheduler.step().source == first


def test_at_half_the_budget_ratings_beat_first_in_first_out():
    beliefs = np.random.default_rng(0).random(60) ** 2

    def found(strategy, firings):
        return len(waiting(beliefs, strategy=strategy).run(firings=firings).board.query(Echo))

    assert found(best_first, 30) == found(best_first, None) > 1.5 * found(first_in_first_out, 30)


def test_a_run_stops_at_its_budget_and_the_next_carries_on():
    scheduler = waiting([1.0] * 5)
    runs = [scheduler.run(seconds=0), scheduler.run(firings=2), scheduler.run(firings=3)]
    assert [(run.firings, run.finished) for run in runs] == [(0, False), (2, False), (3, True)]
    assert scheduler.run().firings == 0


def test_an_essential_source_concludes_from_what_a_spent_budget_gathered():
    scheduler = waiting([1.0] * 8, [copier(), toy.judge, toy.tally])
    run = scheduler.run(firings=6)
    assert not run.finished and list(run.board.query(Tally)) == [Tally(4)]
    assert list(scheduler.run().board.query(Tally)) == [Tally(8)]


def test_nobody_waits_for_a_source_that_seldom_posts_and_the_result_is_the_same():
    def gains(blips: Window[Blip]) -> Iterator[Claim[Gain]]:
        yield Claim(Gain(0.25), because=blips)

    boards = []
    for seldom in (False, True):
        sources = [knowledge_source(gains, seldom=seldom), *toy.SOURCES]
        board = toy.solved(toy.scene(), sources, strategy=lambda task: (task.name != "gains",))
        fired = [entry.source for entry in board.journal]
        assert (fired.index("echoes") < fired.index("gains")) == seldom
        boards.append(toy.state(board))
    assert boards[0] == boards[1]


def test_a_ready_task_waits_again_when_work_upstream_goes_stale():
    scheduler = waiting([0.9], [copier(), toy.judge])
    scheduler.step()
    assert [task.name for task in scheduler.agenda] == ["judge"]
    scheduler.board.post(Claim(Blip(2.25, 2.5, 0), belief=0.6))
    assert [task.name for task in scheduler.agenda] == ["copy"]
    assert [entry.source for entry in iter(scheduler.step, None)] == ["copy", "judge"]


def test_observers_hear_every_entry_and_the_journal_profiles_it():
    seen = []
    board = toy.solved(toy.scene(), observers=[seen.append])
    assert seen == board.journal[1:] and {entry.event for entry in seen} == {"fired", "declined"}
    spent = time_spent(board.journal)
    assert set(spent) == {source.name for source in toy.SOURCES}
    assert list(spent.values()) == sorted(spent.values(), reverse=True)
    assert sum(spent.values()) == pytest.approx(sum(entry.seconds for entry in seen))


def test_what_an_observer_posts_on_a_refusal_is_reasoned_about():
    scheduler = waiting([1.0], [toy.echoes])
    second = [Blip(1.25, 1.5, 0)]
    scheduler.observers.append(lambda entry: second and scheduler.board.post(second.pop()))
    assert scheduler.run().finished and scheduler.board.query(Echo)


@pytest.mark.parametrize("refusal", [None, False, np.False_, Decline("too quiet")])
def test_a_precondition_declines(refusal):
    source = copier()
    source.precondition(lambda: refusal)
    run = waiting([1.0], [source]).run()
    assert run.firings == 0 and run.board.journal[-1].event == "declined"


def test_a_rating_of_zero_still_fires():
    assert waiting([0.0]).run().firings == 1


@pytest.mark.parametrize("rate", [lambda: 1 / 0, lambda: np.nan, lambda: "high"])
def test_a_broken_precondition_fails_by_name(rate):
    source = copier()
    source.precondition(rate)
    with pytest.raises(KnowledgeSourceError, match="precondition of knowledge source 'copy'"):
        waiting([1.0], [source]).run()


def test_an_action_that_raises_posts_nothing_and_can_be_tried_again():
    faults = [OSError("unplugged")]

    @knowledge_source
    def flaky(blips: Window[Blip]) -> Iterator[Claim[Gain]]:
        yield Claim(Gain(1.0), because=blips)
        if faults:
            raise faults.pop()

    scheduler = waiting([1.0], [flaky])
    with pytest.raises(KnowledgeSourceError, match=r"'flaky'.*unplugged") as raised:
        scheduler.run()
    assert isinstance(raised.value.__cause__, OSError)
    assert len(scheduler.board.journal) == 1 and not scheduler.board.query(Gain)
    assert scheduler.run().board.query(Gain)


@pytest.mark.parametrize(
    "wrap", [lambda table: table, lambda table: [{"a": Weights(0.0, {"b": table})}]]
)
def test_a_change_deep_in_a_setting_fires_again(wrap):
    def firings(middle):
        table = np.zeros(5000)
        table[2500] = middle
        return Scheduler(board, [copier().configured(table=wrap(table))]).run().firings

    board = waiting([1.0]).board
    assert [firings(0.0), firings(0.0), firings(1.0)] == [1, 0, 1]


def test_replaying_the_journal_gives_the_board_at_each_step():
    board, states = Blackboard(), {}
    premises = toy.scene(count=5)
    board.post(premises)
    scheduler = Scheduler(board, toy.SOURCES)
    scheduler.observers.append(lambda entry: states.update({entry.step + 1: toy.state(board)}))
    scheduler.run()
    board.retract(premises[0].hypothesis)
    scheduler.run()
    assert len(states) > 15 and toy.state(board.at_step(0)) == []
    assert {step: toy.state(board.at_step(step)) for step in states} == states


def test_an_entry_says_who_where_how_rated_and_what_changed():
    scheduler = waiting([0.75])
    assert str(scheduler.step()) == "1: copy fired 0 to 1, rated 0.75: +1 -0 Echo"
    scheduler.board.post(Blip(0.25, 0.5, 0))
    (change,) = scheduler.step().changes
    assert change.added.tolist() == change.removed.tolist() == [Echo(0.25, 0.5, 0).key]


def test_jobs_must_be_positive():
    with pytest.raises(ValueError, match="jobs"):
        waiting([], jobs=0)
