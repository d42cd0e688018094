"""`train --imitate`: from recordings to examples, and a network fitted to them."""

from collections.abc import Sequence

import numpy as np

from pgpong import policy, returns
from pgpong.learners import LEARNERS, imitation
from pgpong.learners.imitation import Examples
from pgpong.loop import Run
from pgpong.options.numbers import Where, path
from pgpong.play import Actor
from pgpong.settings import MOVES
from pgpong.sparse import Indices, Inputs, InputTable
from pgpong.storage import recordings
from pgpong.system.errors import PgpongError
from pgpong.system.threads import one_thread

BLOCK, HELD_OUT = 50, 10  # One block of steps in ten is kept back: neighbours are too much alike.
FEWEST_STEPS = 20
SAME_MOTION = {
    MOVES[a]: MOVES[b] for a, b in [("fire", "stay"), ("upfire", "up"), ("downfire", "down")]
}


class Teacher:
    def __init__(self, files: Where | Sequence[Where]) -> None:
        names = files if isinstance(files, list | tuple) else [files]
        self.files = [path("A recording", name) for name in names]
        if not self.files:
            raise PgpongError("--imitate needs at least one recording.")
        self.name = "imitating " + ", ".join(map(str, self.files))

    def teach(self, run: Run) -> str:
        """Fit the run's network to the recordings, and say how well that went."""
        learner = LEARNERS[run.settings.recipe]
        if learner.PREFERENCE != "logit":
            raise PgpongError(f"--imitate fits a policy, and {run.settings.recipe} has none.")
        with one_thread():
            inputs, moves, earned = self._examples(run)
            step = np.arange(len(moves))
            held_out = step // min(BLOCK, len(moves) // HELD_OUT) % HELD_OUT == HELD_OUT - 1
            kept = Examples(inputs[~held_out], moves[~held_out], earned[~held_out])
            for gradient in imitation.gradients(
                run, kept, np.random.default_rng(run.settings.seed)
            ):
                run.optimiser.ascend(
                    run.network.weights, gradient, imitation.RATE, run.settings.rms_decay
                )

            def guesses(t: Indices) -> Indices:
                return policy.best(learner.preferences(run.network.forward(inputs[t].matrix())[1]))

            tests = np.array_split(step[held_out], 1 + held_out.sum() // imitation.MINIBATCH)
            agreed = np.concatenate([guesses(t) == moves[t] for t in tests])
        commonest = np.bincount(moves[held_out]).max() / len(agreed)
        return (
            f"Copied {len(kept.moves):,} moves. It agrees with {agreed.mean():.0%} of "
            f"{len(agreed):,} held-out moves; the commonest move alone would get {commonest:.0%}."
        )

    def _examples(self, run: Run) -> Examples:
        """The steps at which the teacher made a move that this agent has."""
        actor = Actor(run.settings, run.network, lambda outputs: 0)
        seen: list[Inputs] = []
        moves, earned = [], []
        for stretch in (stretch for file in self.files for stretch in recordings.load(file)):
            actor.reset()
            rewards = np.array([step.reward for step in stretch], np.float32)
            for step, after in zip(
                stretch, returns.returns(rewards, run.settings.gamma), strict=True
            ):
                actor.encode(step.screen())
                actor.made(
                    step.action if step.action in actor.actions else SAME_MOTION.get(step.action)
                )
                if actor.move is not None:
                    seen.append(actor.inputs)
                    moves.append(actor.move)
                    earned.append(after)
        if len(moves) < FEWEST_STEPS:
            raise PgpongError(
                f"The recordings have only {len(moves)} moves that this agent has. Record more."
            )
        return Examples(InputTable.of(seen), np.array(moves), np.array(earned))
