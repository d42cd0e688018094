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
from pgpong.storage.recordings import Recording, Step
from pgpong.system.errors import PgpongError
from pgpong.system.threads import one_thread

BLOCK = 50  # Steps are held out in blocks, since neighbours are too much alike.
HELD_OUT = 10  # One block in this many.
FEWEST_STEPS = 20
LAGS = range(6)  # The reaction times that are tried, in steps.
TRIAL_STEPS = 2500  # How much play each is tried on.
SAME_MOTION = {
    MOVES["fire"]: MOVES["stay"],
    MOVES["upfire"]: MOVES["up"],
    MOVES["downfire"]: MOVES["down"],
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
        played = self._read()
        stretches = [stretch for recording in played for stretch in recording.stretches()]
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
        late = f", each taken to answer the frame {lag} steps before it" if lag else ""
        env = run.settings.env
        lines = [
            f"{recording.path} was played on {recording.env}, and this run plays {env}."
            for recording in played
            if recording.env != env
        ]
        lines.append(
            f"Copied {len(samples) - len(moves):,} moves{late}. It agrees with {agreed:.0%} of "
            f"{len(moves):,} held-out moves; the commonest move alone would get {commonest:.0%}."
        )
        return "\n".join(lines)

    def _read(self) -> list[Recording]:
        played: list[Recording] = []
        for file in self.files:
            played.append(Recording.read(file))
            recordings.check_length(sum(map(len, played)), f"With {file}, the recordings have")
        return played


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
        if len(samples) < TRIAL_STEPS // 2:
            return 0
        agreed, _ = fit(copy.deepcopy(run), samples)
        return agreed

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
    seen, made, followed = zip(*samples, strict=True)
    inputs, moves, earned = InputTable.of(seen), np.array(made), np.array(followed)
    block = np.arange(len(moves)) // min(BLOCK, len(moves) // HELD_OUT)
    held_out = block % HELD_OUT == HELD_OUT - 1

    kept = Examples(inputs[~held_out], moves[~held_out], earned[~held_out])
    for gradient in imitation.gradients(run, kept, np.random.default_rng(run.settings.seed)):
        run.optimiser.ascend(run.network.weights, gradient, imitation.RATE, run.settings.rms_decay)

    guesses = best_moves(run, inputs[held_out])
    return float(np.mean(guesses == moves[held_out])), moves[held_out]


def best_moves(run: Run, inputs: InputTable) -> Indices:
    moves = []
    for start in range(0, len(inputs), imitation.MINIBATCH):
        _, outputs = run.network.forward(inputs[start : start + imitation.MINIBATCH].matrix())
        moves.append(policy.best(LEARNERS[run.settings.recipe].preferences(outputs)))
    return np.concatenate(moves)
