"""A real language model for the tests: the smallest SmolLM2, converted to GGUF once.

Run as a program, it prints the file's path.
"""

import fcntl
import json
import struct
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import constants, snapshot_download

NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"
REVISION = "12fd25f77366fa6b3b4b768ec3050bf629380bac"
CACHE = Path(constants.HF_HOME) / "yantrik-tests"


def tiny_model():
    path = CACHE / "smollm2-135m-q8_0.gguf"
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not path.exists():
            wanted = ["config.json", "tokenizer*.json", "model.safetensors"]
            folder = snapshot_download(NAME, revision=REVISION, allow_patterns=wanted)
            convert(Path(folder), path.with_suffix(".part"), gguf.GGMLQuantizationType.Q8_0)
            path.with_suffix(".part").rename(path)
    return path


def convert(folder, path, quantisation):
    config = json.loads((folder / "config.json").read_text())
    writer = gguf.GGUFWriter(path, "llama")
    _add_shape(writer, config)
    _add_tokenizer(writer, folder, config)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, weights in _tensors(folder / "model.safetensors"):
        if count := heads.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring rows, where transformers pairs a head's two halves.
            halves = weights.reshape(count, 2, -1, weights.shape[1])
            weights = halves.swapaxes(1, 2).reshape(weights.shape)
        kind = quantisation if weights.ndim == 2 else gguf.GGMLQuantizationType.F32
        stored_name = names.get_name(name, try_suffixes=[".weight"])
        writer.add_tensor(stored_name, gguf.quantize(weights, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _tensors(path):
    """Each tensor of a bfloat16 safetensors file, as float32."""
    with path.open("rb") as file:
        [size] = struct.unpack("<Q", file.read(8))
        index = json.loads(file.read(size))
    index.pop("__metadata__", None)
    data = np.memmap(path, mode="r", offset=8 + size)
    for name, entry in index.items():
        upper_halves = np.asarray(data[slice(*entry["data_offsets"])]).view(np.uint16)
        yield name, (upper_halves.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])


def _add_shape(writer, config):
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _add_tokenizer(writer, folder, config):
    tokenizer = json.loads((folder / "tokenizer.json").read_text())
    tokens = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    kinds = gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.CONTROL if t in special else kinds.NORMAL for t in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    settings = json.loads((folder / "tokenizer_config.json").read_text())
    writer.add_chat_template(settings["chat_template"])


if __name__ == "__main__":
    print(tiny_model())
