from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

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
evaluate(games=0)
evaluate(games=None)
evaluate(gamez=3)
evaluate(env=['Pong-v0'])
evaluate(workers='all')
show(seconds='long')
show(seed=1.5)
show(SimpleNamespace(reset=list, act=lambda frame: 0), saliency=True)
show(seconds=0.1).save('game.avi')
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
weights(3)
report(3)
""".strip().splitlines()


@pytest.mark.parametrize("call", MISTAKES)
def test_a_mistake_raises_the_promised_error_and_writes_nothing(call):
    with pytest.raises(pgpong.PgpongError) as error:
        eval(f"pgpong.{call}", {"pgpong": pgpong, "np": np, "SimpleNamespace": SimpleNamespace})
    assert "\n" not in str(error.value)
    assert not list(Path().iterdir())
