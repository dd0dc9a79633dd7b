"""The words that tombstones hash. If a case fails, forgotten texts could be stored again."""

import pytest

from yantrik.memory.text import wording


@pytest.mark.parametrize(
    ("text", "first_scheme", "second_scheme"),
    [
        ("The Café’s Ørsted, my ＡＢＣ", "cafe's orsted abc", "cafe's orsted abc"),
        (
            "C++ 3.13 src/a_b.py 5% x@y.z",
            "c++ 3.13 src b.py 5% x@y.z",
            "c++ 3.13 src b.py 5% x@y.z",
        ),
        (
            "at -18, 3,200 or 50 mg in room A",
            "at 18 3 200 or 50 mg in room",
            "at -18 3200 or 50mg in room a",
        ),
        ("住在北京 हिन्दी Ёлка ☀", "住 在 北 京 हिन्दी елка ☀", "住 在 北 京 हिन्दी елка ☀"),
        ("كَتب كـتب", "ك تب كـتب", "كتب كتب"),
        (":-) .", ":-)", ":-)"),
    ],
)
def test_the_words_of_each_scheme_stay_the_same(text, first_scheme, second_scheme):
    for scheme, expected in enumerate((first_scheme, second_scheme), 1):
        assert [word.text for word in wording.read(text, scheme)] == expected.split()
