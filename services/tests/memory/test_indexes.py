"""The shortcuts that only large stores take, against plain references."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from yantrik.memory.model.arrays import top
from yantrik.memory.storage.index import vectors, words

ROWS = 5 * vectors.EXACT_UP_TO


def unit(matrix):
    return (matrix / np.linalg.norm(matrix, axis=-1, keepdims=True)).astype(np.float32)


def clustered_index():
    random = np.random.default_rng(1)
    topics = random.normal(size=(200, 384)) + 1  # off-centre, as real models' vectors are
    matrix = unit(topics[random.integers(200, size=ROWS)] + random.normal(size=(ROWS, 384)))
    index = vectors.VectorIndex(384, 0)
    for rows in np.array_split(np.arange(ROWS), 40):
        index.grow(len(rows))
        index.put(rows, [vectors.encode(matrix[row : row + 1]) for row in rows])
    return index, matrix, unit(topics[:30] + random.normal(size=(30, 384)))


def test_the_shortlist_keeps_the_exact_top_ten_under_any_filter():
    index, matrix, queries = clustered_index()
    for step in (1, 3, 4000):
        visible = np.arange(ROWS) % step == 0
        kept = []
        for query in queries:
            exact = np.flatnonzero(visible)[np.argsort(-(matrix[visible] @ query))[:10]]
            found = index.nearest(query, visible, 10)
            assert visible[found].all()
            assert len(found) == len(exact)
            kept.append(np.isin(exact, found).mean())
        assert np.mean(kept) >= 0.95


def test_a_removed_vector_is_never_found_again():
    index, matrix, _ = clustered_index()
    everything = np.ones(ROWS, bool)
    assert index.nearest(matrix[77], everything, 1).tolist() == [77]
    index.remove(77)
    assert 77 not in index.nearest(matrix[77], everything, 50)


def test_a_rare_word_is_found_beside_one_too_common_to_search_by():
    size = 2 * words.SEARCH_POSTINGS
    index = words.WordIndex(size)
    index.extend([words.encode(["common"])] * size)
    index.finish_loading()
    index.extend([words.encode(["common", "rare"]), words.encode(["rare", "other"])])
    search = index.search(["common", "rare"], np.ones(size + 2, bool))
    best = np.sort(search.best(2))
    assert best.tolist() == [size, size + 1]
    assert (search.scores(best) > 0).tolist() == [[True, False], [True, True]]


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.integers(0, 3000), st.integers(1, 300), st.integers(1, 1000), st.integers(0, 99))
def test_top_equals_a_full_sort(size, count, distinct, seed):
    scores = np.random.default_rng(seed).integers(distinct, size=size)
    assert top(scores, count).tolist() == np.argsort(scores, kind="stable")[::-1][:count].tolist()
