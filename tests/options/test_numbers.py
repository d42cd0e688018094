import numpy as np
import pytest

from pgpong import PgpongError
from pgpong.options.checks import checked
from pgpong.options.numbers import number
from pgpong.training.budget import Budget


@pytest.mark.parametrize(
    "typed",
    [
        "200000",
        "200_000",
        "200,000",
        "2e5",
        "200k",
        "200K",
        "0.2M",
        " 200000.0",
        2e5,
        np.int64(200_000),
    ],
)
def test_ways_to_write_a_number(typed):
    assert number("steps", typed, int, 0) == 200_000


@pytest.mark.parametrize(
    "typed",
    [
        "1,5M",
        "200.000",
        "1.500.000",
        "1,2,3",
        "20,00",
        "0,500",
        "1,500k",
        "200 000",
        "1.5",
        "k",
        "",
        "1e999",
        "inf",
        "nan",
        "0x10",
        "²",
        None,
        True,
        [1],
        10**400,
        float("nan"),
        1j,
    ],
    ids=lambda typed: str(typed)[:9],
)
def test_what_could_be_misread_is_refused(typed):
    with pytest.raises(PgpongError, match="--steps"):
        number("steps", typed, int, 0)


def test_every_number_survives_the_usual_ways_of_writing_it():
    for n in (10 ** np.random.default_rng(0).uniform(0, 11, 300)).astype(int).tolist():
        forms = [f"{n}", f"{n:,}", f"{n:_}", f"{n // 1000}.{n % 1000:03}k"]
        assert [number("steps", form, int, 0) for form in forms] == [n] * 4


def test_a_decimal_comma_is_refused_and_a_point_is_not():
    assert checked("gamma", "0.990") == 0.99
    with pytest.raises(PgpongError, match="more than one thing"):
        checked("critic", "1,500")


@pytest.mark.parametrize("typed", ["2,4,8", "8+4+2", ["2,", "4,", "8"], [2, 4, 8], "2 4 8"])
def test_ways_to_write_a_list(typed):
    assert checked("pools", typed) == (2, 4, 8)


def test_hours_and_minutes_add_up():
    assert Budget.of(None, "30", 1).seconds == 90 * 60
    assert Budget.of(None, None, None).seconds == 8 * 3600
