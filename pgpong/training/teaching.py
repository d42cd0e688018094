"""`train --imitate`: from recordings to examples, and a network fitted to them."""

import copy
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from pgpong import policy, returns
from pgpong.atari.emulator import POINTS
from pgpong.learners import LEARNERS, imitation
from pgpong.learners.imitation import Examples
from pgpong.loop import Run
from pgpong.options.numbers import Where, path
from pgpong.play import Actor
from pgpong.settings import MOVES
from pgpong.sparse import Indices, Inputs, InputTable
from pgpong.storage import recordings
from pgpong.storage.recordings import Step
from pgpong.system.errors import PgpongError
from pgpong.system.threads import one_thread

BLOCK, HELD_OUT = 50, 10  # One block of steps in ten is kept back: neighbours are too much alike.
FEWEST_STEPS = 20
LAGS, TRIAL_STEPS = range(6), 2500  # The reaction times that are tried, and on how much play.
SAME_MOTION = {
    MOVES[a]: MOVES[b] for a, b in [("fire", "stay"), ("upfire", "up"), ("downfire", "down")]
}

type Sample = tuple[Inputs, int, float]  # What was seen, the move, and its return.


class Teacher:
    def __init__(self, files: Where | Sequence[Where]) -> None:
        names = files if isinstance(files, list | tuple) else [files]
        self.files = [path("A recording", name) for name in names]
        if not self.files:
            raise PgpongError("--imitate needs at least one recording.")
        self.name = "imitating " + ", ".join(map(str, self.files))

    def teach(self, run: Run) -> str:
        """Fit the run's network to the recordings, and say how well that went."""
        if LEARNERS[run.settings.recipe].PREFERENCE != "logit":
            raise PgpongError(f"--imitate fits a policy, and {run.settings.recipe} has none.")
        stretches = [stretch for file in self.files for stretch in recordings.load(file)]
        with one_thread():
            lag = reaction_time(run, stretches)
            samples = list(samples_of(run, stretches, lag))
            if len(samples) < FEWEST_STEPS:
                raise PgpongError(
                    f"The recordings have only {len(samples)} moves that this agent has. "
                    "Record more."
                )
            agreed, moves = fit(run, samples)
        commonest = np.bincount(moves).max() / len(moves)
        late = f", each taken to answer the frame {lag} steps before it" * (lag > 0)
        return (
            f"Copied {len(samples) - len(moves):,} moves{late}. It agrees with {agreed:.0%} of "
            f"{len(moves):,} held-out moves; the commonest move alone would get {commonest:.0%}."
        )


def reaction_time(run: Run, stretches: list[list[Step]]) -> int:
    """How many steps too late the teacher's moves come: the lag that is copied best.

    One who wins a point a game has learned to allow for being slow. Its moves are on time, and a
    pupil who made them any sooner would miss the ball.
    """
    rewards = [step.reward for stretch in stretches for step in stretch]
    if rewards.count(1) * POINTS >= rewards.count(-1):
        return 0

    def agreement(lag: int) -> float:
        samples = list(islice(samples_of(run, stretches, lag), TRIAL_STEPS))
        return fit(copy.deepcopy(run), samples)[0] if len(samples) >= TRIAL_STEPS // 2 else 0

    return max(LAGS, key=agreement)  # With too little play to tell, that is the first: none.


def samples_of(run: Run, stretches: list[list[Step]], lag: int) -> Iterator[Sample]:
    """Each frame, with the move made `lag` steps later, if that is a move that this agent has."""
    actor = Actor(run.settings, run.network, lambda outputs: 0)
    for stretch in stretches:
        actor.reset()
        rewards = np.array([step.reward for step in stretch], np.float32)
        earned = returns.returns(rewards, run.settings.gamma)
        for step, answer, after in zip(stretch, stretch[lag:], earned, strict=False):
            actor.encode(step.screen())
            action = answer.action
            actor.made(action if action in actor.actions else SAME_MOTION.get(action))
            if actor.move is not None:
                yield actor.inputs, actor.move, after


def fit(run: Run, samples: list[Sample]) -> tuple[float, Indices]:
    """Return the share of the held-out moves that the network then makes, and those moves."""
    seen, *columns = zip(*samples, strict=True)
    inputs, (moves, earned) = InputTable.of(seen), map(np.array, columns)
    step, network = np.arange(len(moves)), run.network
    held_out = step // min(BLOCK, len(moves) // HELD_OUT) % HELD_OUT == HELD_OUT - 1
    kept = Examples(inputs[~held_out], moves[~held_out], earned[~held_out])
    for gradient in imitation.gradients(run, kept, np.random.default_rng(run.settings.seed)):
        run.optimiser.ascend(network.weights, gradient, imitation.RATE, run.settings.rms_decay)

    preferences = LEARNERS[run.settings.recipe].preferences
    pieces = np.array_split(step[held_out], 1 + held_out.sum() // imitation.MINIBATCH)
    guesses = [policy.best(preferences(network.forward(inputs[t].matrix())[1])) for t in pieces]
    return float(np.mean(np.concatenate(guesses) == moves[held_out])), moves[held_out]
