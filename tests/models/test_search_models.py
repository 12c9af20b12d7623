import threading
from contextlib import closing

import numpy as np

from citelight.models.search_models import SearchModels
from making import filler, until


def test_a_question_cuts_a_batch_of_passages_short_and_what_was_made_is_right(real_models):
    texts, made = [" ".join(filler(12, skip)) for skip in range(5000)], []
    with closing(SearchModels(real_models, "english", use_gpu=False)) as models:
        first = models.embed_passages(texts[:2], 1)
        (indexing := threading.Thread(target=lambda: made.extend(models.embed_passages(texts, 1)))).start()
        until(models._on_processor._turn.locked)
        assert models.embed(["A question"]).shape == (1, 384)
        indexing.join()
        assert len(made) < len(texts)
        assert np.array_equal(models.embed_passages(texts[:2], 2), first)
