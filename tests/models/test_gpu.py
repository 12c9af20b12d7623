"""The chat model's tests run where llama.cpp has a GPU. GGML_VK_VISIBLE_DEVICES=0 lets it take a software driver."""

import os
import sys
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from citelight.models import ggml, llama_gpu, search_models
from citelight.models.catalogue import CHAT, ENCODERS, RERANKER
from citelight.models.chat import ChatModel
from citelight.models.llama import Llama, placed
from citelight.models.message import Message
from citelight.system.process import Child

pytestmark = pytest.mark.skipif(
    sys.platform == "darwin" and "CI" in os.environ, reason="a hosted Mac reports a GPU that it cannot use"
)

ASKED = [Message("user", "Count from 1 to 9.")]
TEXTS = ["The rent is due on the first day of each month.", "Pets need consent. [SEP] " * 80, "Rent"]


@pytest.fixture(scope="module")
def tiny(real_models):
    if not llama_gpu.find():
        pytest.skip("this build of llama.cpp has no GPU")
    return CHAT["tiny"].path(real_models)


@pytest.fixture(scope="module")
def expected(tiny):
    with closing(ChatModel(tiny, use_gpu=False)) as model:
        text = "".join(words(model))
        assert model.placement.device == "Processor"
        return text


def words(model):
    return model.write(ASKED, longest=8)


def test_the_whole_model_goes_on_the_gpu_and_after_a_crash_the_processor_goes_on(tiny, expected):
    with closing(ChatModel(tiny)) as model:
        assert "".join(words(model)) == expected
        assert (model.placement.device, model.has_left_gpu) == (llama_gpu.find().name, False)
        pieces = words(model)
        begun = next(pieces)
        model._child._process.kill()
        assert begun + "".join(pieces) == expected
        assert (model.placement.device, model.has_left_gpu) == ("Processor", True)


def test_some_of_the_layers_on_the_gpu(tiny, expected):
    model = Llama(tiny, replace(placed(tiny, True), gpu_layers=9))
    assert "".join(piece for piece in model.write(ASKED, "", "", 8, "") if isinstance(piece, str)) == expected


def test_without_enough_gpu_memory_the_processor_answers(tiny, expected, monkeypatch):
    monkeypatch.setenv("GGML_VK_FORCE_MAX_BUFFER_SIZE", "1000000")
    with closing(ChatModel(tiny)) as model:
        assert "".join(words(model)) == expected
        if not model.has_left_gpu:
            pytest.skip("only Vulkan can be told to refuse memory")
        assert model.placement.device == "Processor"


def test_a_full_gpu_fails_before_the_model_is_placed(monkeypatch):
    """Later, with no layers on the GPU, the crash would be blamed on the model."""
    answers = {"dev_count": 1, "dev_get": 1, "dev_type": 1, "dev_description": b"Card", "dev_memory": None}
    monkeypatch.setattr(ggml, "start", lambda use_gpu: None)
    monkeypatch.setattr(ggml, "function", lambda _, name, *types: lambda *_: answers[name])
    with pytest.raises(MemoryError):
        llama_gpu.find()


@pytest.mark.parametrize(("free", "name"), [(4 * 2**30, "Card"), (2**30, ""), (None, "")])
def test_the_encoders_stay_off_a_gpu_without_room(monkeypatch, free, name):
    from citelight.models import encoders_gpu

    def memory():
        if free is None:
            raise RuntimeError("CUDA error: out of memory")
        return free, 8 * 2**30

    torch = SimpleNamespace(
        accelerator=SimpleNamespace(current_accelerator=lambda check_available: SimpleNamespace(type="cuda")),
        get_device_module=lambda _: SimpleNamespace(get_device_name=lambda: "Card", mem_get_info=memory),
    )
    monkeypatch.setattr(encoders_gpu, "torch", torch)
    assert encoders_gpu.device_name() == name


def test_the_encoders_agree_through_torch_and_onnx(real_models):
    """torch uses a GPU if it sees one."""
    encoder, reranker = ENCODERS["english"].path(real_models), RERANKER.path(real_models)
    with closing(Child()) as child:
        vectors = [child.call(search_models._embed, in_torch, encoder, TEXTS) for in_torch in (True, False)]
        scores = [child.call(search_models._scores, t, reranker, "When is rent due?", TEXTS) for t in (True, False)]
        folded = list(child.stream(search_models._passages, False, encoder, TEXTS[::2], 1))
        assert not child.call(search_models._embed, True, encoder, []).size
        assert not child.call(search_models._scores, True, reranker, "When is rent due?", []).size
    assert (vectors[0] * vectors[1]).sum(axis=1).min() > 0.98
    assert (vectors[0][::2] * folded).sum(axis=1).min() > 0.95
    assert np.abs(scores[0] - scores[1]).max() < 0.5
