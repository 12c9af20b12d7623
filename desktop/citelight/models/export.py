"""Prepare an encoder once: load it with sentence-transformers, export int8 ONNX, and compare the two."""

import logging
import shutil
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
from sentence_transformers import CrossEncoder, SentenceTransformer
from tqdm import tqdm

from citelight.models import bert
from citelight.models.catalogue import ORIGINAL, Model
from citelight.models.encoders import Checker, Embedder, Reranker
from citelight.system.errors import ModelError
from citelight.system.translation import tr

_LEAST_AGREEMENT = 0.98
_LEAST_AGREEMENT_FOLDED = 0.9
_QUESTION = "How much notice must the tenant give?"
_TEXTS = [
    "The tenant may end this agreement with two months' written notice.",
    "Notice of the annual meeting is sent to every member in March.",
    "Revenue rose by 12% to $4.2 million, while costs stayed flat. " * 12,
    "Die Miete ist am dritten Werktag fällig.",
    "Rent",
]


class _Embedding(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, original: Any) -> None:
        super().__init__()
        self.original = original

    def forward(self, ids: Any) -> Any:
        features = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
        return self.original(features)["sentence_embedding"]


class _Entailment(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, original: Any) -> None:
        super().__init__()
        self.original = original

    def forward(self, ids: Any) -> Any:
        return self.original(input_ids=ids).logits.softmax(-1)


def export(model: Model, source: Path) -> Path:
    """Prepare a downloaded encoder, and return the folder of the result."""
    tqdm.set_lock(threading.RLock())  # its own lock is a system semaphore, which would outlive this process
    target = source / "prepared"
    target.mkdir(exist_ok=True)
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
    options = {
        "device": "cpu",
        "local_files_only": True,
        "model_kwargs": {"attn_implementation": "eager", "dtype": torch.float32},
    }
    if model.role == "reranker":
        judge = CrossEncoder(str(source), **options)
        expected = judge.predict([(_QUESTION, text) for text in _TEXTS], activation_fn=torch.nn.Identity())
        _write(bert.Relevance(judge.model), ["ids", "types"], target, _quantize)
        agreement = np.corrcoef(expected, Reranker(target).scores(_QUESTION, _TEXTS))[0, 1]
    elif model.role == "checker":
        judge = CrossEncoder(str(source), **options)
        expected = judge.predict([(text, _TEXTS[0]) for text in _TEXTS], apply_softmax=True)
        _write(_Entailment(judge.model), ["ids"], target, _quantize_in_blocks)
        agreement = np.corrcoef(expected.ravel(), Checker(target).odds(_TEXTS, _TEXTS[0]).ravel())[0, 1]
    else:
        encoder = SentenceTransformer(str(source), **options)
        expected = encoder.encode(_TEXTS, normalize_embeddings=True)
        if (network := encoder[0].auto_model).config.model_type == "bert":
            _write(bert.MeanEmbedding(network), ["ids", "groups"], target, _quantize)
        else:
            _write(_Embedding(encoder), ["ids"], target, _quantize)
        prepared = Embedder(target)
        agreement = (expected * prepared.embed(_TEXTS)).sum(axis=1).min()
        folded = (expected * list(prepared.passages(_TEXTS, 1))).sum(axis=1).mean()
        agreement = agreement if folded >= _LEAST_AGREEMENT_FOLDED else folded
    if not agreement >= _LEAST_AGREEMENT:
        raise ModelError(
            tr(
                "The prepared {name} model does not match its original ({agreement:.2f}).",
                name=model.name,
                agreement=agreement,
            )
        )
    if model.role == "checker":  # it never runs on a GPU, so its original is not kept
        return target
    for name in model.files:
        (target / ORIGINAL / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source / name, target / ORIGINAL / name)
    return target


def _write(module: Any, inputs: list[str], target: Path, quantize: Callable[[Path, Path], None]) -> None:
    exact = target / "exact.onnx"
    example = tuple(torch.eye(16) if name == "groups" else torch.ones((1, 16), dtype=torch.int64) for name in inputs)
    axes = {name: {1: "length"} | ({0: "count"} if name == "groups" else {}) for name in inputs}
    torch.onnx.export(module.eval(), example, str(exact), input_names=inputs, dynamic_axes=axes, dynamo=False)
    quantize(exact, target / "model.onnx")
    exact.unlink()


def _quantize(exact: Path, target: Path) -> None:
    # In ModernBERT a few huge values enter these layers, and eight bits for them would lose all the others.
    exempt = [node.name for node in onnx.load(exact).graph.node if "/mlp/Wo/" in node.name]
    # Seven-bit weights cannot overflow the 16-bit sums of processors without VNNI.
    quantize_dynamic(exact, target, per_channel=True, reduce_range=True, nodes_to_exclude=exempt)


def _quantize_in_blocks(exact: Path, target: Path) -> None:
    """Quantize the checker with a scale for each block of weights, and its large vocabulary to four bits.

    With one scale for a whole layer's input, DeBERTa changes its verdicts.
    """
    logging.getLogger(MatMulNBitsQuantizer.__module__).setLevel(logging.ERROR)
    layers = MatMulNBitsQuantizer(str(exact), bits=8, block_size=128, is_symmetric=True, accuracy_level=4)
    layers.process()
    products = [node.name for node in layers.model.model.graph.node if node.op_type == "MatMul"]
    vocabulary = MatMulNBitsQuantizer(
        layers.model.model,
        block_size=32,
        is_symmetric=True,
        op_types_to_quantize=("Gather",),
        nodes_to_exclude=products,
    )
    vocabulary.process()
    onnx.save(vocabulary.model.model, target)
