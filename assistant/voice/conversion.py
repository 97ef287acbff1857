"""Turns Whisper weights as OpenAI and fine-tuners publish them into CTranslate2's format, without PyTorch."""

from __future__ import annotations

import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors.numpy import load_file
from tokenizers import Tokenizer


def convert(source: Path, target: Path) -> None:
    """Write an int8 model into the folder `target`."""
    config = json.loads((source / "config.json").read_bytes())
    generation = json.loads((source / "generation_config.json").read_bytes())
    weights = _Weights(load_file(source / "model.safetensors"))
    layers, heads = config["decoder_layers"], config["decoder_attention_heads"]
    spec = WhisperSpec(config["encoder_layers"], config["encoder_attention_heads"], layers, heads)

    weights.affine(spec.encoder.conv1, "encoder.conv1")
    weights.affine(spec.encoder.conv2, "encoder.conv2")
    for number, layer in enumerate(spec.encoder.layer):
        weights.block(layer, f"encoder.layers.{number}")
    for number, layer in enumerate(spec.decoder.layer):
        weights.block(layer, f"decoder.layers.{number}")
        weights.attention(layer.attention, f"decoder.layers.{number}.encoder_attn", ("q", "kv"))
    for half, name in ((spec.encoder, "encoder"), (spec.decoder, "decoder")):
        half.position_encodings.encodings = weights[f"{name}.embed_positions.weight"]
        weights.norm(half.layer_norm, f"{name}.layer_norm")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights["decoder.embed_tokens.weight"]

    spec.config.suppress_ids = generation.get("suppress_tokens") or []
    spec.config.suppress_ids_begin = generation.get("begin_suppress_tokens") or []
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.config.alignment_heads = generation.get("alignment_heads") or [(layers - 1, head) for head in range(heads)]
    vocabulary = Tokenizer.from_file(str(source / "tokenizer.json")).get_vocab()
    tokens = sorted(vocabulary, key=vocabulary.__getitem__)
    spec.register_vocabulary(tokens + [f"<|{step * 0.02:.2f}|>" for step in range(config["vocab_size"] - len(tokens))])

    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    # Without these two, faster-whisper asks the hub for a tokenizer and assumes 80 mel bands.
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
    (target / "preprocessor_config.json").write_text(json.dumps({"feature_size": config["num_mel_bins"]}))


class _Weights:
    """Copies tensors, by their names in Transformers, into the parts of a specification."""

    def __init__(self, tensors: Mapping[str, Any]) -> None:
        self._tensors = {name.removeprefix("model."): tensor for name, tensor in tensors.items()}

    def __getitem__(self, name: str) -> Any:
        return self._tensors[name].astype(np.float32, copy=False)

    def affine(self, spec: Any, name: str) -> None:
        spec.weight, spec.bias = self[f"{name}.weight"], self[f"{name}.bias"]

    def norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self[f"{name}.weight"], self[f"{name}.bias"]

    def attention(self, spec: Any, name: str, groups: tuple[str, ...]) -> None:
        """Each group of projections is fused into one matrix. Whisper's keys have no bias."""
        no_bias = np.zeros_like(self[f"{name}.q_proj.bias"])
        for linear, group in zip(spec.linear, groups, strict=False):
            linear.weight = np.concatenate([self[f"{name}.{part}_proj.weight"] for part in group])
            linear.bias = np.concatenate([no_bias if p == "k" else self[f"{name}.{p}_proj.bias"] for p in group])
        self.affine(spec.linear[-1], f"{name}.out_proj")
        self.norm(spec.layer_norm, f"{name}_layer_norm")

    def block(self, spec: Any, name: str) -> None:
        self.attention(spec.self_attention, f"{name}.self_attn", ("qkv",))
        self.affine(spec.ffn.linear_0, f"{name}.fc1")
        self.affine(spec.ffn.linear_1, f"{name}.fc2")
        self.norm(spec.ffn.layer_norm, f"{name}.final_layer_norm")
