import random

import pytest

from pages.kit.controls import Number, Whole
from pages.kit.visit import Visit
from walkscope.errors import InputError
from walkscope.store.access import WHOLE_STORE

NUMBER, WHOLE = Number("x", "Size", None), Whole("x", "Count", None)


def read(control, text):
    return control(Visit(WHOLE_STORE, {"x": text}))


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("0,77", 0.77),
        (",5", 0.5),
        ("1e-3", 0.001),
        ("1,5E3", 1500),
        ("−2", -2),
        (" 3 ", 3),
        ("1,234.5", 1234.5),
        ("", None),
    ],
)
def test_a_number_is_what_was_meant(text, meant):
    assert read(NUMBER, text) == meant


@pytest.mark.parametrize(("text", "meant"), [("5,000", 5000), ("1 000 000", 10**6), ("1e3", 1000), ("7.0", 7)])
def test_a_count_is_what_was_meant(text, meant):
    assert read(WHOLE, text) == meant


@pytest.mark.parametrize(
    "text", ["1,500", "5%", "1_0", "1-3", "1e", "2 3", "0.5.1", "nan", "inf", "1e999", "-", "3 µm"]
)
def test_a_doubtful_number_is_refused(text):
    with pytest.raises(InputError, match="Size"):
        read(NUMBER, text)


@pytest.mark.parametrize("text", ["5.000", "2,5", "1e-3"])
def test_a_doubtful_count_is_refused(text):
    with pytest.raises(InputError, match="whole number"):
        read(WHOLE, text)


def test_either_decimal_mark_gives_the_same_number():
    chance = random.Random(0)
    for _ in range(200):
        text = f"{chance.uniform(-1, 1) * 10 ** chance.randint(-9, 9):.{chance.choice('1256')}{chance.choice('ef')}}"
        assert read(NUMBER, text) == read(NUMBER, text.replace(".", ",")) == float(text)
