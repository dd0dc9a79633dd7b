"""The sentence splitter. Stored tombstones depend on each of these cases."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from yantrik.language.sentences import split_sentences


@pytest.mark.parametrize(
    "marked",
    [
        "Ask Dr. Rao.| Is v1.2 out?| Yes!",
        "Use a queue, e.g. Redis.| It opens at 9 a.m. on 3 Jan. in the U.K. office",
        'She said "stop."| (He did.)| Well...| why?!| Fine…| Go',
        "J. Smith chose plan B. It works",
        "See a.py and https://example.com/?a=1; then stop",
        "我住在北京。|「好！」|你呢？",
        "  first line |\n\n\tsecond.|\r\nAsk Dr.|\nRao",
    ],
)
def test_a_text_is_split_at_each_bar(marked):
    expected = [part.strip() for part in marked.split("|")]
    assert split_sentences(marked.replace("|", "")) == expected


def test_an_abbreviation_ends_a_sentence_on_request():
    found = split_sentences("I chose plan B. It is v1.2", at_every_stop=True)
    assert found == ["I chose plan B.", "It is v1.2"]


@given(st.text(' \n.!?。")aA1'))
def test_only_space_is_lost(text):
    sentences = split_sentences(text)
    assert "".join("".join(sentences).split()) == "".join(text.split())
    assert all(sentence and sentence == sentence.strip() for sentence in sentences)
