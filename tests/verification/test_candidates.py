from types import SimpleNamespace

import numpy as np

from citelight.verification.candidates import Similarity


def test_the_sources_are_embedded_once_for_all_claims():
    vectors = {"rent": [1.0, 0.0], "pets": [0.0, 1.0], "The rent is due.": [1.0, 0.0], "No pets.": [0.0, 1.0]}
    embedded = []

    def embed(texts):
        embedded.extend(texts)
        return np.array([vectors[text] for text in texts])

    similarity = Similarity(SimpleNamespace(embed=embed, likeness=float))
    assert similarity.between("rent", ["The rent is due.", "No pets."]) == [1, 0]
    assert similarity.between("pets", ["The rent is due.", "No pets."]) == [0, 1]
    assert sorted(embedded) == sorted(vectors)
