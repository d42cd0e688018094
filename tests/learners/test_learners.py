"""Each learner's gradient against its objective, and each learner on a task that takes a second."""

from itertools import islice

import numpy as np
import pytest
from conftest import (
    assert_is_gradient,
    dense,
    dense_gradient,
    in_float64,
    new_run,
    random_inputs,
    random_rollout,
)

from pgpong import loop, policy
from pgpong.learners import LEARNERS, actor_critic, dqn, imitation, reinforce, replay
from pgpong.play import Actor, play
from pgpong.returns import advantages, normalise, returns
from pgpong.sparse import InputTable

STEPS = 24
MOVES = pytest.mark.parametrize("moves", ["up down", "up down stay"])


class Signpost:
    """A toy task: a dot shows high or low, and the move made then is rewarded two steps later."""

    over, last_action = False, None

    def __init__(self, rng):
        self.rng, self.clock = rng, 0
        self.screen = self.last_screen = np.zeros((210, 160), np.uint8)

    def step(self, action):
        self.clock += 1
        self.last_screen, self.screen = self.screen, np.zeros((210, 160), np.uint8)
        if self.clock % 4 == 1:
            self.high = self.rng.random() < 0.5
            self.screen[55 if self.high else 175, 40] = 1
        elif self.clock % 4 == 2:
            self.right = action == (2 if self.high else 3)
        return (1 if self.right else -1) if self.clock % 4 == 0 else 0


def toy_batch(run):
    rng, learner = np.random.default_rng(run.steps), LEARNERS[run.settings.recipe]

    def choose(outputs):
        return policy.sample(learner.chances(outputs, run.settings, run.steps), rng)

    return [play(Signpost(rng), Actor(run.settings, run.network, choose), 128)]


@pytest.mark.parametrize(
    ("recipe", "settings"),
    [
        ("classic", {}),
        ("fast", {}),
        ("fast", {"network": "conv"}),
        ("dqn", {"explore_steps": 2000}),
        ("dqn", {"explore_steps": 2000, "replay": 0, "target_every": 0}),
    ],
)
def test_each_learner_solves_a_toy_task(recipe, settings):
    run = new_run(recipe, hidden=16, learning_rate=0.005, **settings)
    batches = islice(loop.train(run, LEARNERS[recipe], toy_batch), 50)
    scores = [game.rewards.sum() / 32 for (game,) in batches]
    assert scores[0] < 0.5
    assert np.mean(scores[-5:]) > 0.9


def first_gradient(recipe, memory=None, **settings):
    rng, run = np.random.default_rng(0), new_run(recipe, hidden=5, **settings)
    run.network, run.steps = in_float64(run.network), STEPS
    run.memory = memory(run) if memory else {}
    game = random_rollout(run, rng.choice([-1.0, 0, 0, 0, 0, 1], STEPS), rng)
    x = game.inputs.matrix()
    gradient = next(LEARNERS[recipe].gradients(run, [game], np.random.default_rng(1)))
    return run, game, lambda: run.network.forward(x)[1], gradient, rng


def chance_of(moves, logits):
    odds = np.exp(logits if logits.shape[1] > 1 else np.hstack([logits, 0 * logits]))
    return odds[np.arange(len(moves)), moves] / odds[: len(moves)].sum(axis=1)


@MOVES
@pytest.mark.parametrize("chunk", [7, 128])
def test_reinforce_climbs_log_probability_times_return(moves, chunk, monkeypatch):
    monkeypatch.setattr(reinforce, "CHUNK", chunk)
    run, game, outputs, gradient, rng = first_gradient("classic", moves=moves)
    weight = normalise(returns(game.rewards, 0.99))
    objective = lambda: np.log(chance_of(game.moves, outputs())) @ weight  # noqa: E731
    assert_is_gradient(gradient, objective, run.network.weights, rng)


@MOVES
@pytest.mark.parametrize(("clip", "critic"), [(0.2, 2), (0, 2), (0.2, 0)])
def test_actor_critic_climbs_the_clipped_objective(moves, clip, critic):
    given = {"moves": moves, "clip": clip, "critic": critic, "lam": 0.9, "gamma": 0.95}
    run, game, outputs, gradient, rng = first_gradient("fast", **given)
    raw = advantages(game.rewards, game.outputs[:, -1] * bool(critic), 0.95, 0.9)
    advantage, target = normalise(raw), raw + game.outputs[:-1, -1]

    def objective():
        logits, value = outputs()[:, :-1], outputs()[:-1, -1]
        ratio = chance_of(game.moves, logits) / chance_of(game.moves, game.outputs[:, :-1])
        clipped = np.clip(ratio, 1 - clip, 1 + clip) if clip else ratio
        gain = np.minimum(ratio * advantage, clipped * advantage)
        return np.mean(gain - critic / 2 * (target - value) ** 2)

    assert_is_gradient(gradient, objective, run.network.weights, rng)


@pytest.mark.parametrize(
    ("steps", "opponent", "gamma", "gap"),
    [
        (99, "computer", 0.99, 0),
        (99, "itself", 0.99, 0),
        (100, "computer", 0.9999, 0),
        (100, "itself", 0.9999, 0.9),
        (100, "rival", 0.9999, 0.9),
    ],
)
def test_a_patient_agent_looks_further_and_expects_less_of_a_duel(steps, opponent, gamma, gap):
    run, rng = new_run(hidden=2, patient_after=100), np.random.default_rng(0)
    game = random_rollout(run, rng.choice([-1.0, 0, 0, 0, 0, 1], STEPS), rng)
    outputs = game.outputs.copy()
    found = actor_critic.advantages(game._replace(opponent=opponent), run.settings, steps)
    assert found == pytest.approx(advantages(game.rewards, outputs[:, -1] - gap, gamma, 0.87))
    assert np.array_equal(game.outputs, outputs)


def test_patience_never_lowers_gamma_and_can_be_turned_off():
    assert new_run(hidden=1, gamma=1).settings.discount(10**9) == 1
    assert new_run(hidden=1, patient_after=0).settings.discount(10**9) == 0.99


def test_passes_and_minibatches_set_the_number_of_updates():
    run = new_run(hidden=2, passes=5, minibatch=6, batch_doubles=1000)
    batch = [random_rollout(run, [0] * STEPS, np.random.default_rng(0))]
    for run.steps, updates in ((0, 20), (1000, 10)):
        assert len(list(actor_critic.gradients(run, batch, np.random.default_rng(0)))) == updates


def q_values(outputs):
    gaps = outputs[:, :-1] if outputs.shape[1] > 2 else outputs[:, :1] * [1, -1]
    return outputs[:, -1:] + gaps - gaps.mean(axis=1, keepdims=True)


@MOVES
@pytest.mark.parametrize(("frozen", "double"), [(False, False), (True, False), (True, True)])
def test_dqn_descends_the_huber_loss_towards_its_target_network(moves, frozen, double):
    other = in_float64(new_run("dqn", hidden=5, moves=moves, seed=1).network)
    other.weights["W2"] *= 30
    given = {"replay": 0, "lookahead": 1, "minibatch": 40, "gamma": 0.9, "double": double}
    run, game, outputs, gradient, rng = first_gradient(
        "dqn",
        lambda run: {"target": other.weights, "target_expires": 100},
        moves=moves,
        target_every=100 * frozen,
        **given,
    )
    t = np.random.default_rng(1).integers(STEPS, size=40)
    later = q_values(other.forward(game.inputs.matrix())[1] if frozen else outputs())[1:]
    best = (q_values(outputs())[1:] if double else later).argmax(axis=1)
    target = game.rewards + 0.9 * (game.rewards == 0) * later[np.arange(STEPS), best]

    def objective():
        error = np.abs(target[t] - q_values(outputs())[t, game.moves[t]])
        return -np.mean(np.where(error < 1, error**2 / 2, error - 0.5))

    assert_is_gradient(gradient, objective, run.network.weights, rng)


def test_the_target_network_holds_still_and_is_then_renewed():
    run = new_run("dqn", hidden=4, target_every=300)
    targets = [
        run.memory["target"]["W2"].tobytes() for _ in islice(loop.train(run, dqn, toy_batch), 7)
    ]
    assert [targets.index(target) for target in targets] == [0, 0, 0, 3, 3, 3, 6]


def test_dqn_explores_less_and_less():
    settings, outputs = (
        new_run("dqn", epsilon=0.3, explore_steps=100).settings,
        np.array([0, 2, 1, 0]),
    )
    assert dqn.chances(outputs, settings, 0) == pytest.approx([1 / 3] * 3)
    assert dqn.chances(outputs, settings, 500) == pytest.approx([0.1, 0.8, 0.1])


def test_imitation_is_the_policy_gradient_with_every_advantage_one():
    rng, run = np.random.default_rng(0), new_run("classic", hidden=5)
    game = random_rollout(run, [0] * STEPS, rng)
    examples = imitation.Examples(game.inputs[:-1], game.moves, game.rewards)
    copied = next(imitation.gradients(run, examples, rng))
    ones = np.full(STEPS, 1 / STEPS)
    played = LEARNERS["classic"].policy_gradient(
        run.network, examples.inputs.matrix(), game.moves, ones
    )
    for name, g in dense_gradient(played, run.network.weights).items():
        assert np.allclose(dense_gradient(copied, run.network.weights)[name], g, atol=1e-7)


@MOVES
def test_imitation_descends_the_cross_entropy_with_smoothed_labels(moves):
    rng, run = np.random.default_rng(0), new_run(hidden=5, moves=moves, critic=2)
    run.network, count = in_float64(run.network), len(run.settings.moves)
    game, earned = random_rollout(run, [0] * STEPS, rng), rng.choice([-0.5, 0, 0.5], STEPS)
    examples = imitation.Examples(game.inputs[:-1], game.moves, earned)
    smoothing = np.where(earned < 0, 0.6, 0)

    def objective():
        _, outputs = run.network.forward(examples.inputs.matrix())
        logits, value = outputs[:, :-1], outputs[:, -1]
        teachers = np.log(chance_of(game.moves, logits))
        every = [np.log(chance_of(np.full(STEPS, move), logits)) for move in range(count)]
        likelihood = (1 - smoothing) * teachers + smoothing * np.mean(every, axis=0)
        return np.mean(likelihood - (earned - value) ** 2)

    gradient = next(imitation.gradients(run, examples, rng))
    assert_is_gradient(gradient, objective, run.network.weights, rng)


@pytest.mark.parametrize("steps", [1, 50])
@pytest.mark.parametrize("recipe", LEARNERS)
def test_a_batch_with_no_reward_stays_finite(recipe, steps):
    run = new_run(recipe, hidden=4)
    batch = [random_rollout(run, [0] * steps, np.random.default_rng(0))]
    next(loop.train(run, LEARNERS[recipe], lambda _: batch))
    assert all(np.isfinite(w).all() for w in run.network.weights.values())


def test_weight_decay_shrinks_even_weights_that_have_no_gradient():
    run = new_run("classic", hidden=4, weight_decay=0.25)
    before, batch = (
        run.network.weights["W1"].copy(),
        [random_rollout(run, [0, 0], np.random.default_rng(0))],
    )
    next(loop.train(run, LEARNERS["classic"], lambda _: batch))
    assert np.array_equal(run.network.weights["W1"], before * 0.75)


def test_three_step_targets_stop_at_a_point_and_at_the_rollouts_end():
    game = random_rollout(new_run("dqn", hidden=1), [0, 0, 0, 1, 0, 0], np.random.default_rng(0))
    steps = dqn.transitions(game, gamma=0.5, lookahead=3)
    assert steps.reward.tolist() == [0, 0.25, 0.5, 1, 0, 0]
    assert steps.discount.tolist() == [0.125, 0, 0, 0, 0.25, 0.5]
    assert np.array_equal(steps.later.columns, game.inputs.columns[[3, 4, 5, 6, 6, 6]])


def test_replay_holds_the_newest_steps_however_many_inputs_they_have():
    run = new_run("dqn", hidden=1, replay=5, games=1, rollout=3)
    seen = sorted(
        random_inputs(run.settings, np.random.default_rng(0), 12), key=lambda x: len(x.columns)
    )
    for run.steps in (3, 6, 9, 12):
        numbers, table = (
            np.arange(run.steps - 3, run.steps),
            InputTable.of(seen[run.steps - 3 : run.steps]),
        )
        held = replay.remember(run, replay.Transitions(table, numbers, numbers, numbers, table))
        assert sorted(held.moves) == list(range(max(0, run.steps - 5), run.steps))
        assert np.array_equal(
            dense(held.later.matrix(), 50_000), [dense(seen[i], 50_000) for i in held.moves]
        )
