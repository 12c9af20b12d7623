"""Convert a SmolLM model from safetensors to a GGUF file for llama.cpp."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16, in which the weights are stored)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

_PRE_TOKENIZERS = {"llama": "smollm", "smollm3": "smaug-bpe"}
"""llama.cpp's name for the way that each architecture's tokenizer splits words."""


def convert(folder: Path, weights: str) -> Path:
    """Return the path of the model in a weight format of llama.cpp, such as Q4_K_M."""
    whole, target = folder / "whole.gguf", folder / "converted.gguf"
    try:
        _write_whole(folder, whole)
        _quantize(whole, target, weights)
    finally:
        whole.unlink(missing_ok=True)
    return target


def _write_whole(folder: Path, target: Path) -> None:
    """Write the weights as they are, with one tensor in memory at a time."""
    config = json.loads((folder / "config.json").read_bytes())
    writer = gguf.GGUFWriter(target, config["model_type"])
    _describe(writer, config)
    _add_tokenizer(writer, folder, config)
    for name, values in _tensors(folder, config):
        kind = gguf.GGMLQuantizationType.F32 if values.ndim == 1 else gguf.GGMLQuantizationType.BF16
        writer.add_tensor_info(name, values.shape, values.dtype, values.nbytes, kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    for _, values in _tensors(folder, config):
        writer.write_tensor_data(values)
    writer.close()


def _tensors(folder: Path, config: dict[str, Any]) -> Iterator[tuple[str, NDArray[Any]]]:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for shard in sorted(folder.glob("*.safetensors")):
        tensors: Any = safe_open(shard, "numpy")
        with tensors:
            for key in tensors.keys():  # noqa: SIM118  (not a mapping)
                values = tensors.get_tensor(key)
                if count := heads.get(key.split(".")[-2]):
                    values = _interleaved(values, count)
                name = str(names.get_name(key, try_suffixes=(".weight",)))
                yield name, values.astype(np.float32) if values.ndim == 1 else values.view(np.uint16)


def _quantize(source: Path, target: Path, weights: str) -> None:
    import llama_cpp

    from citelight.models import ggml

    ggml.start(use_gpu=False)
    options = llama_cpp.llama_model_quantize_default_params()
    options.ftype = getattr(llama_cpp, f"LLAMA_FTYPE_MOSTLY_{weights}")
    if llama_cpp.llama_model_quantize(bytes(source), bytes(target), options):
        raise OSError(0, "it could not be converted, perhaps because the disk is full")


def _describe(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])


def _add_tokenizer(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    added = tokenizer["added_tokens"]
    vocabulary = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in added}
    tokens = sorted(vocabulary, key=vocabulary.get)
    types = {t["content"]: gguf.TokenType.CONTROL if t["special"] else gguf.TokenType.USER_DEFINED for t in added}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_PRE_TOKENIZERS[config["model_type"]])
    writer.add_token_list(tokens)
    writer.add_token_types([types.get(token, gguf.TokenType.NORMAL) for token in tokens])
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    if (template := folder / "chat_template.jinja").exists():
        writer.add_chat_template(template.read_text("utf-8"))
    else:
        writer.add_chat_template(json.loads((folder / "tokenizer_config.json").read_bytes())["chat_template"])


def _interleaved(rows: NDArray[Any], heads: int) -> NDArray[Any]:
    """Reorder each head's rows for llama.cpp, which rotates neighbouring rows where transformers rotates halves."""
    halves = rows.reshape(heads, 2, -1, rows.shape[1])
    return np.stack([halves[:, 0], halves[:, 1]], axis=2).reshape(rows.shape)
