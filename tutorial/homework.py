"""Homework: write the nine functions that learn Pong.

    pgpong check homework.py            marks them, and shows what went wrong
    pgpong check homework.py --train    once all pass, trains an agent with them

Replace each `raise NotImplementedError`. Return new arrays, and leave the ones you are given alone.
Plain loops will do for the marks, but training is far quicker if NumPy does the looping.
"""

import numpy as np  # noqa: F401

DECAY, EPSILON = 0.99, 1e-5  # For RMSProp.


def preprocess(frame):
    """Chapter 1. From a (210, 160, 3) frame to 6,400 numbers: 1 where something is drawn, else 0.

    Take rows 35 to 194 and every second pixel each way, row after row. The pixel at row 12, column
    80 is always background, whose colour is not always the same. The red channel is enough.
    """
    raise NotImplementedError


def forward(model, x):
    """Chapter 2. Return the hidden ReLU units and the outputs.

    x is (steps, inputs), model["W1"] is (inputs, hidden) and model["W2"] is (hidden, outputs).
    """
    raise NotImplementedError


def backward(model, x, hidden, d_outputs):
    """Chapter 2. From the gradient at the outputs, the one at the weights: {"W1": ..., "W2": ...}.

    d_outputs is (steps, outputs). Sum over the steps.
    """
    raise NotImplementedError


def discount(rewards, gamma):
    """Chapter 3. Each step's return: its reward, plus gamma × the next, and so on.

    A reward that is not 0 ends a point, and nothing after it counts for the steps before it.
    The rewards may be whole numbers, but the returns are not.
    """
    raise NotImplementedError


def normalise(x):
    """Chapter 3. Shift x to mean 0 and scale it to deviation 1. Equal numbers become zeros."""
    raise NotImplementedError


def policy_gradient(went_up, chance_of_up, advantage):
    """Chapter 3. For each step, the gradient at the logit of advantage × log(chance of its move).

    went_up is 1 or 0, and chance_of_up is the sigmoid of the logit.
    """
    raise NotImplementedError


def rmsprop(w, gradient, mean_square, rate):
    """Chapter 4. Return the weights after one step up the gradient, and the new mean square.

    Update the mean square first. EPSILON is added after the root is taken.
    """
    raise NotImplementedError


def advantages(rewards, values, gamma, lam):
    """Chapter 5. Each step's TD error, plus gamma × lam × the next, and so on to the point's end.

    A TD error is the reward, plus gamma × the next value unless the point is over, less the value.
    `values` has one more entry than `rewards`: the value of where the last step led.
    """
    raise NotImplementedError


def clip(ratio, advantage, limit):
    """Chapter 5. For each step, what PPO uses in place of the advantage in `policy_gradient`.

    That is ratio × advantage, or 0 if the ratio has already gone more than `limit` from 1 in the
    direction that the advantage asks for.
    """
    raise NotImplementedError
