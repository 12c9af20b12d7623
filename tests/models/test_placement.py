import pytest
from hypothesis import given
from hypothesis import strategies as st

from citelight.models.placement import Gpu, Shape, place

GB = 2**30
FOUR_BILLION = Shape.of(
    {
        "general.architecture": "qwen3",
        "qwen3.block_count": "36",
        "qwen3.embedding_length": "2560",
        "qwen3.attention.head_count": "32",
        "qwen3.attention.head_count_kv": "8",
        "qwen3.attention.key_length": "128",
        "qwen3.context_length": "262144",
    },
    2_500_000_000,
)


def test_the_cache_is_two_bytes_for_each_key_and_value():
    assert FOUR_BILLION.cache_bytes_a_token == 36 * 8 * 128 * 2 * 2


@pytest.mark.parametrize(
    ("free", "on_gpu", "context", "device"),
    [
        (12, None, 4096, "Processor"),
        (3, None, 2048, "Processor"),
        (12, 8, 8192, "Card"),
        (12, 3.3, 2048, "Card"),
        (12, 2, 4096, "Card for 16 of 37 layers, and the processor"),
        (12, 0.9, 4096, "Card for 1 of 37 layers, and the processor"),
        (12, 0.8, 4096, "Processor"),  # room for an average layer, but the output layer goes first
        (12, 0.5, 4096, "Processor"),
    ],
)
def test_context_and_layers_follow_the_free_memory(free, on_gpu, context, device):
    placement = place(FOUR_BILLION, free * GB, on_gpu and Gpu("Card", int(on_gpu * GB)))
    assert (placement.context, placement.device) == (context, device)


def test_a_gpu_that_shares_the_computers_memory_has_no_more_than_is_free():
    placement = place(FOUR_BILLION, 2 * GB, Gpu("Built in", 6 * GB, is_shared=True))
    assert (placement.context, placement.device) == (2048, "Built in")


@given(
    st.builds(
        Shape,
        st.integers(1, 40 * GB),
        st.integers(2, 99),
        st.integers(1, 2**20),
        st.integers(512, 2**18),
        st.integers(0, GB),
    ),
    st.integers(0, 64 * GB),
    st.integers(0, 64 * GB),
)
def test_what_is_put_on_the_gpu_fits_there(shape, free, on_gpu):
    placement = place(shape, free, Gpu("Card", on_gpu))
    assert 0 <= placement.gpu_layers <= shape.layers
    assert bool(placement.gpu) == bool(placement.gpu_layers)
    assert placement.context <= shape.trained_context
    assert shape.bytes_with(placement.context) * placement.gpu_layers / shape.layers <= on_gpu
