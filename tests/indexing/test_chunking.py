import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citelight.domain.blocks import Block, Kind, assemble
from citelight.indexing.chunking import split
from citelight.indexing.reader_process import token_counter
from citelight.models.catalogue import RERANKER
from citelight.models.encoders import WINDOW
from citelight.readers.formats import read
from citelight.storage.passages import LONGEST
from making import SAMPLES, filler

pieces = st.sampled_from(
    [*filler(4), "😀", "合同期满后退还押金。" * 9, "4.2.", "x" * 700, "a;b,", "1\t2", "[SEP]", "é" * 9]
)
texts = st.lists(pieces | st.text(max_size=12), min_size=1, max_size=25).map(" ".join)
blocks = st.builds(Block, st.sampled_from(Kind), texts, st.sampled_from([None, 1, 2]), st.integers(1, 3))


@pytest.fixture(scope="module")
def count(real_models):
    return token_counter(RERANKER.path(real_models))


@given(st.lists(blocks, max_size=10))
def test_passages_are_exact_spans_that_cover_the_text_and_fit_the_encoder(count, drafts):
    document = assemble(drafts)
    passages = split(document, "en", count)
    for passage in passages:
        assert passage.text == document.text[passage.start : passage.end]
        assert len(passage.text) <= LONGEST
        assert count([passage.in_context])[0] + 2 <= WINDOW
        assert {b.page for b in document.blocks if b.start < passage.end and b.end > passage.start} == {passage.page}
    assert all(a.end <= b.start for a, b in itertools.pairwise(passages))
    kept = "".join(p.text[start:end] for p in passages for start, end in p.sentences)
    searched = "".join(block.text for block in document.blocks if block.kind is not Kind.MARGIN)
    assert "".join(kept.split()) == "".join(searched.split())


def test_a_passage_starts_at_each_heading_and_knows_its_path(count):
    passages = split(read(SAMPLES / "Staff handbook.docx"), "en", count)
    assert [passage.heading for passage in passages[1:]] == [
        "Staff handbook > Leave",
        "Staff handbook > Travel and expenses",
        "Staff handbook > Equipment",
    ]


def test_every_part_of_a_long_table_carries_its_header(count):
    rows = [Block(Kind.ROW, f"Part {i}\t{i * 7}") for i in range(300)]
    passages = split(assemble([Block(Kind.HEADER_ROW, "Item\tCost"), *rows]), "en", count)
    assert len(passages) > 3
    assert all(passage.in_context.startswith("Item\tCost\n") for passage in passages)
