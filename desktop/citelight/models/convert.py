"""Turn SmolLM2's safetensors into a GGUF file for llama.cpp."""

import json
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16, in which the weights are stored)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open


def convert(folder: Path, weights: gguf.GGMLQuantizationType = gguf.GGMLQuantizationType.Q8_0) -> Path:
    config = json.loads((folder / "config.json").read_bytes())
    target = folder / "converted.gguf"
    writer = gguf.GGUFWriter(target, "llama")
    _describe(writer, config)
    _add_tokenizer(writer, folder, config)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    tensors: Any = safe_open(folder / "model.safetensors", "numpy")
    with tensors:
        for key in tensors.keys():  # noqa: SIM118  (not a mapping)
            name = str(names.get_name(key, try_suffixes=(".weight",)))
            values = tensors.get_tensor(key).astype(np.float32)
            if count := heads.get(key.split(".")[-2]):
                values = _interleaved(values, count)
            if values.ndim == 1:
                writer.add_tensor(name, values)
            else:
                kind = gguf.GGMLQuantizationType.Q8_0 if "embed" in key else weights
                writer.add_tensor(name, gguf.quantize(values, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return target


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
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    control = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if t in control else gguf.TokenType.NORMAL for t in tokens])
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(json.loads((folder / "tokenizer_config.json").read_bytes())["chat_template"])


def _interleaved(rows: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """transformers rotates the two halves of each head against each other; llama.cpp, neighbouring rows."""
    halves = rows.reshape(heads, 2, -1, rows.shape[1])
    return np.stack([halves[:, 0], halves[:, 1]], axis=2).reshape(rows.shape)
