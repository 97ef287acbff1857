"""Writes GGUF files for tests without PyTorch: SmolVLM's real weights, and random ones in Qwen3-VL's shape."""

import ctypes
import json
import logging
import struct
from dataclasses import dataclass

import gguf
import numpy as np

Q8 = gguf.GGMLQuantizationType.Q8_0
CONTROL, USER_DEFINED, UNUSED = gguf.TokenType.CONTROL, gguf.TokenType.USER_DEFINED, gguf.TokenType.UNUSED


def _add(writer, name, tensor):
    if tensor.ndim == 2 and "position" not in name:
        writer.add_tensor(name, gguf.quantize(tensor, Q8), raw_dtype=Q8)
    else:
        writer.add_tensor(name, tensor)


def _finish(writer):
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _language_writer(path, architecture, *, layers, width, inner, heads, kv_heads, head, epsilon, theta):
    writer = gguf.GGUFWriter(path, architecture)
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_context_length(8192)
    writer.add_block_count(layers)
    writer.add_embedding_length(width)
    writer.add_feed_forward_length(inner)
    writer.add_head_count(heads)
    writer.add_head_count_kv(kv_heads)
    writer.add_key_length(head)
    writer.add_value_length(head)
    writer.add_layer_norm_rms_eps(epsilon)
    writer.add_rope_freq_base(theta)
    return writer


def _add_tokenizer(writer, kind, tokens, types, merges, template, *, first, last):
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(kind)
    writer.add_token_list(tokens)
    writer.add_token_types(types)
    writer.add_token_merges(merges)
    writer.add_bos_token_id(tokens.index(first))
    writer.add_eos_token_id(tokens.index(last))
    writer.add_add_bos_token(False)
    writer.add_chat_template(template)


def _vision_writer(path, kind, *, layers, width, inner, heads, side, out):
    writer = gguf.GGUFWriter(path, "clip")
    writer.add_type(gguf.GGUFType.MMPROJ)
    writer.add_clip_has_vision_encoder(True)
    writer.add_clip_projector_type(kind)
    writer.add_vision_block_count(layers)
    writer.add_vision_embedding_length(width)
    writer.add_vision_feed_forward_length(inner)
    writer.add_vision_head_count(heads)
    writer.add_vision_image_size(side)
    writer.add_vision_patch_size(16)
    writer.add_vision_projection_dim(out)
    writer.add_vision_image_mean([0.5] * 3)
    writer.add_vision_image_std([0.5] * 3)
    writer.add_vision_attention_layernorm_eps(1e-6)
    writer.add_vision_use_gelu(True)
    return writer


def _bfloat_tensors(path):
    with path.open("rb") as file:
        header = json.loads(file.read(struct.unpack("<Q", file.read(8))[0]))
        data = np.memmap(path, np.uint8, "r", offset=file.tell())
    header.pop("__metadata__", None)
    for name, entry in header.items():
        halves = np.asarray(data[slice(*entry["data_offsets"])]).view(np.uint16)
        yield name, (halves.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])


def write_smolvlm(source, model_path, projector_path):
    """SmolVLM-256M-Instruct, set to read a picture as one tile of 512 pixels: more tiles take half a minute."""
    model = _language_writer(
        model_path, "llama", layers=30, width=576, inner=1536, heads=9, kv_heads=3, head=64, epsilon=1e-5, theta=1e5
    )
    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    added = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    numbers = tokenizer["model"]["vocab"] | added
    tokens = sorted(numbers, key=numbers.get)
    types = [CONTROL if token in added else gguf.TokenType.NORMAL for token in tokens]
    merges = [" ".join(pair) for pair in tokenizer["model"]["merges"]]
    template = json.loads((source / "chat_template.json").read_bytes())["chat_template"]
    _add_tokenizer(model, "smollm", tokens, types, merges, template, first="<|im_start|>", last="<end_of_utterance>")

    projector = _vision_writer(
        projector_path, "idefics3", layers=12, width=768, inner=3072, heads=12, side=512, out=576
    )
    projector.add_vision_projector_scale_factor(4)
    projector.add_vision_preproc_image_size(512)

    text_names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, 30)
    vision_names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.MMPROJ, 12)
    for name, tensor in _bfloat_tensors(source / "model.safetensors"):
        if "vision_model" in name or "connector" in name:
            _add(projector, vision_names.get_name(name, (".weight", ".bias")), tensor)
            continue
        rows = tensor
        if name.endswith(("q_proj.weight", "k_proj.weight")):  # llama.cpp rotates neighbours, not halves
            rows = tensor.reshape(-1, 2, 32, 576).swapaxes(1, 2).reshape(tensor.shape)
        _add(model, text_names.get_name(name.replace("text_model.", ""), (".weight",)), rows)
    _finish(model)
    _finish(projector)


@dataclass(frozen=True)
class Shape:
    layers: int
    width: int
    vision_layers: int
    vision_width: int
    deepstack: tuple[int, ...]


DEFAULT_SHAPE = Shape(28, 2048, 24, 1024, (5, 11, 17))  # GUI-Owl 1.5 2B and Qwen3-VL 2B
SMALL_SHAPE = Shape(4, 256, 4, 128, (0, 1, 2))

# Qwen3-VL adds these to Qwen2's vocabulary.
_ADDED = {
    151652: ("<|vision_start|>", CONTROL),
    151653: ("<|vision_end|>", CONTROL),
    151655: ("<|image_pad|>", CONTROL),
    151657: ("<tool_call>", USER_DEFINED),
    151658: ("</tool_call>", USER_DEFINED),
}


def write_stand_in(shape, qwen2_vocabulary, template, model_path, projector_path):
    """Random weights: as slow and as large as a real model of that shape, and with nothing to say."""
    random = np.random.default_rng(0)

    def matrix(*size):
        return (random.random(size, np.float32) - 0.5) * (3.5 / np.sqrt(size[-1], dtype=np.float32))

    _write_language(shape, qwen2_vocabulary, template, model_path, matrix)
    _write_vision(shape, projector_path, matrix)


def _write_language(shape, qwen2_vocabulary, template, path, matrix):
    import llama_cpp

    width, heads = shape.width, shape.width // 128
    unquantized = path.with_suffix(".f16")
    sizes = {"layers": shape.layers, "width": width, "inner": 3 * width, "heads": heads, "kv_heads": heads // 2}
    writer = _language_writer(unquantized, "qwen3vl", **sizes, head=128, epsilon=1e-6, theta=5e6)
    writer.add_rope_dimension_sections([24, 20, 20, 0])
    writer.add_uint32("qwen3vl.n_deepstack_layers", len(shape.deepstack))
    fields = gguf.GGUFReader(qwen2_vocabulary).fields
    tokens, types, merges = (fields[f"tokenizer.ggml.{key}"].contents() for key in ("tokens", "token_type", "merges"))
    types = [UNUSED if kind == USER_DEFINED else kind for kind in types]
    for number, (token, kind) in _ADDED.items():
        tokens[number], types[number] = token, kind
    types = [int(kind) for kind in types]
    _add_tokenizer(writer, "qwen2", tokens, types, merges, template, first="<|endoftext|>", last="<|im_end|>")

    writer.add_tensor("token_embd.weight", matrix(len(tokens), width).astype(np.float16))
    writer.add_tensor("output_norm.weight", np.ones(width, np.float32))
    norms = {"attn_norm": width, "ffn_norm": width, "attn_q_norm": 128, "attn_k_norm": 128}
    rows = {"attn_q": 2, "attn_k": 1, "attn_v": 1, "attn_output": 2, "ffn_gate": 6, "ffn_up": 6}
    matrices = {name: (halves * width // 2, width) for name, halves in rows.items()} | {"ffn_down": (width, 3 * width)}
    for layer in range(shape.layers):
        for name, size in norms.items():
            writer.add_tensor(f"blk.{layer}.{name}.weight", np.ones(size, np.float32))
        for name, size in matrices.items():
            writer.add_tensor(f"blk.{layer}.{name}.weight", matrix(*size).astype(np.float16))
    _finish(writer)

    options = llama_cpp.llama_model_quantize_default_params()
    options.ftype = llama_cpp.LLAMA_FTYPE_MOSTLY_Q4_K_M
    logging.getLogger("llama-cpp-python").setLevel(logging.ERROR)
    failed = llama_cpp.llama_model_quantize(bytes(unquantized), bytes(path), ctypes.byref(options))
    unquantized.unlink()
    assert not failed, "llama.cpp could not quantize the stand-in"


def _write_vision(shape, path, matrix):
    width, merged, layers = shape.vision_width, 4 * shape.vision_width, shape.vision_layers
    writer = _vision_writer(
        path, "qwen3vl_merger", layers=layers, width=width, inner=merged, heads=width // 64, side=768, out=shape.width
    )
    writer.add_vision_spatial_merge_size(2)
    writer.add_vision_is_deepstack_layers([layer in shape.deepstack for layer in range(layers)])

    def linear(name, outputs, inputs=None):
        _add(writer, f"{name}.weight", matrix(outputs, inputs) if inputs else np.ones(outputs, np.float32))
        _add(writer, f"{name}.bias", np.zeros(outputs, np.float32))

    for name in ("v.patch_embd.weight", "v.patch_embd.weight.1"):
        _add(writer, name, matrix(width, 3 * 16 * 16).reshape(width, 3, 16, 16))
    _add(writer, "v.patch_embd.bias", np.zeros(width, np.float32))
    _add(writer, "v.position_embd.weight", matrix(48 * 48, width))
    for layer in range(layers):
        linear(f"v.blk.{layer}.ln1", width)
        linear(f"v.blk.{layer}.ln2", width)
        linear(f"v.blk.{layer}.attn_qkv", 3 * width, width)
        linear(f"v.blk.{layer}.attn_out", width, width)
        linear(f"v.blk.{layer}.ffn_up", merged, width)
        linear(f"v.blk.{layer}.ffn_down", width, merged)
    for layer in shape.deepstack:
        linear(f"v.deepstack.{layer}.norm", merged)
        linear(f"v.deepstack.{layer}.fc1", merged, merged)
        linear(f"v.deepstack.{layer}.fc2", shape.width, merged)
    linear("v.post_ln", width)
    linear("mm.0", merged, merged)
    linear("mm.2", shape.width, merged)
    _finish(writer)
