from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import SMALL, train

import pgpong

MISTAKES = """
load(3)
load(b'x')
load('')
load('a\\0b')
load('x' * 5000)
load(seed=-1)
load(seed='x')
load(sample='maybe')
load(full_action_space=18)
load(file='x')
load().act(np.zeros((84, 84)))
load().act(None)
load().chance_of_up
evaluate(3)
evaluate([])
evaluate(print)
evaluate(pgpong.Agent)
evaluate(SimpleNamespace(act=print))
evaluate(SimpleNamespace(reset=list, act=lambda frame: 6), games=1)
evaluate(SimpleNamespace(reset=list, act=lambda frame: None), games=1)
evaluate()
evaluate('pretrained', games=0)
evaluate('pretrained', games=None)
evaluate(gamez=3)
evaluate('pretrained', env=['Pong-v0'])
evaluate('pretrained', workers='all')
evaluate('pretrained', difficulty=4)
evaluate('pretrained', mode=True)
evaluate(SimpleNamespace(reset=list, act=lambda frame: True), games=1)
versus('pretrained')
versus('pretrained', 3)
versus('pretrained', 'pretrained', games=0)
versus('pretrained', 'pretrained', mode=1)
tournament()
tournament(['pretrained', 'pretrained'])
tournament(pgpong.load())
tournament('pretrained', points=1)
tournament('pretrained', points='1M')
tournament(*[pgpong.load()] * 101)
show()
show('pretrained', seconds='long')
show('pretrained', seed=1.5)
show(SimpleNamespace(reset=list, act=lambda frame: 0), saliency=True)
show('pretrained', seconds=0.1).save('game.avi')
train(200_000)
train(learningrate=1)
train(out=3)
train(steps='lots')
train(minutes=[1])
train(recipe=['fast'])
train(pools=None)
train(pools={'a': 1})
train(split='no')
train(quiet='no')
train(start_from=3)
train(imitate=[])
train(imitate=[3])
train(on_batch=3)
sweep(['a'])
sweep({})
sweep({'a': 3})
sweep({3: {}})
sweep({'a': {3: 3}})
sweep({'a': {}, 'A': {}})
sweep({'a': {}}, out=None)
sweep({'a': {}}, seeds=[1, 2])
sweep()
plot(3)
plot(['a', 'b'])
plot()
weights()
weights(3)
report(3)
""".strip().splitlines()


@pytest.mark.parametrize("call", MISTAKES)
def test_a_mistake_raises_the_promised_error_and_writes_nothing(call):
    with pytest.raises(pgpong.PgpongError) as error:
        eval(f"pgpong.{call}", {"pgpong": pgpong, "np": np, "SimpleNamespace": SimpleNamespace})
    assert "\n" not in str(error.value)
    assert not list(Path().iterdir())


def test_with_no_agent_the_latest_run_is_taken_and_named():
    run = train("checkpoints/mine", 0, **SMALL)
    score = pgpong.evaluate(games=1)
    assert score.agent.name == str(run / "best.pkl")
    assert str(run) in str(score).splitlines()[0]
    assert pgpong.load().name == "pretrained"


def fail(*_):
    raise FileNotFoundError("the user's own")


@pytest.mark.parametrize("method", ["reset", "act"])
@pytest.mark.parametrize(
    "call",
    [
        pgpong.evaluate,
        pgpong.show,
        lambda player: pgpong.versus(player, "pretrained"),
        lambda player: pgpong.tournament("pretrained", player),
    ],
)
def test_an_error_in_a_players_own_code_keeps_its_type_and_traceback(call, method):
    player = SimpleNamespace(**{"reset": list, "act": lambda frame: 0} | {method: fail})
    with pytest.raises(FileNotFoundError, match="user's own") as error:
        call(player)
    assert error.traceback[-1].name == "fail"


def test_an_error_in_on_batch_keeps_its_type_and_traceback():
    with pytest.raises(FileNotFoundError, match="user's own") as error:
        train("run", 100, on_batch=fail, **SMALL)
    assert error.traceback[-1].name == "fail"
