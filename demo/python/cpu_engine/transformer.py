"""The forward pass of Llama, and of Granite, which adds four multipliers to it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .weights import Floats, read_weights


@dataclass
class KeyValueCache:
    """One sequence's past. The arrays are [layer, key head, position, head size]."""

    keys: Floats
    values: Floats
    length: int = 0


class Transformer:
    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_text())
        self._weights = read_weights(folder / "model.safetensors")
        self._embeddings = self._weights["model.embed_tokens.weight"]
        self.vocabulary_size: int = config["vocab_size"]
        self.end_token: int = config["eos_token_id"]
        self._layers: int = config["num_hidden_layers"]
        self._key_heads: int = config["num_key_value_heads"]
        self._head_size: int = config["hidden_size"] // config["num_attention_heads"]
        self._epsilon: float = config["rms_norm_eps"]
        self._attention_scale: float = config.get("attention_multiplier", self._head_size**-0.5)
        self._embedding_scale: float = config.get("embedding_multiplier", 1.0)
        self._residual_scale: float = config.get("residual_multiplier", 1.0)
        self._logit_divisor: float = config.get("logits_scaling", 1.0)
        exponents = np.arange(0, self._head_size, 2) / self._head_size
        self._frequencies = float(config["rope_theta"]) ** -exponents

    def new_cache(self, positions: int) -> KeyValueCache:
        shape = (self._layers, self._key_heads, positions, self._head_size)
        return KeyValueCache(np.empty(shape, np.float32), np.empty(shape, np.float32))

    def forward(self, tokens: Sequence[int], cache: KeyValueCache) -> Floats:
        """Appends `tokens` to the cached sequence, and returns the next token's logits."""
        positions = np.arange(cache.length, cache.length + len(tokens))
        angles = np.outer(positions, self._frequencies)
        rotation = np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32)

        hidden = self._embeddings[list(tokens)] * self._embedding_scale
        for layer in range(self._layers):
            normed = self._normalize(hidden, f"layers.{layer}.input_layernorm")
            hidden += self._residual_scale * self._attend(normed, layer, cache, rotation)
            normed = self._normalize(hidden, f"layers.{layer}.post_attention_layernorm")
            hidden += self._residual_scale * self._feed_forward(normed, layer)
        cache.length += len(tokens)
        # Both models use their embeddings as the output layer.
        logits: Floats = self._embeddings @ self._normalize(hidden[-1], "norm")
        return logits / self._logit_divisor

    def _attend(
        self, hidden: Floats, layer: int, cache: KeyValueCache, rotation: tuple[Floats, Floats]
    ) -> Floats:
        count = len(hidden)
        start, end = cache.length, cache.length + count

        def heads(name: str) -> Floats:
            projected = self._project(hidden, f"layers.{layer}.self_attn.{name}")
            return projected.reshape(count, -1, self._head_size).transpose(1, 0, 2)

        cache.keys[layer, :, start:end] = _rotate(heads("k_proj"), *rotation)
        cache.values[layer, :, start:end] = heads("v_proj")
        # Several query heads share each key head.
        queries = _rotate(heads("q_proj"), *rotation)
        queries = queries.reshape(self._key_heads, -1, count, self._head_size)

        keys, values = cache.keys[layer, :, None, :end], cache.values[layer, :, None, :end]
        scores = queries @ keys.swapaxes(-1, -2) * self._attention_scale
        scores[..., start:] += np.triu(np.full((count, count), -np.inf, np.float32), 1)
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        mixed = shares @ values / shares.sum(axis=-1, keepdims=True)
        joined = mixed.transpose(2, 0, 1, 3).reshape(count, -1)
        return self._project(joined, f"layers.{layer}.self_attn.o_proj")

    def _feed_forward(self, hidden: Floats, layer: int) -> Floats:
        fused = f"layers.{layer}.shared_mlp"
        if f"model.{fused}.input_linear.weight" in self._weights:
            gate, up = np.split(self._project(hidden, f"{fused}.input_linear"), 2, axis=-1)
            return self._project(_silu(gate) * up, f"{fused}.output_linear")
        gate = self._project(hidden, f"layers.{layer}.mlp.gate_proj")
        up = self._project(hidden, f"layers.{layer}.mlp.up_proj")
        return self._project(_silu(gate) * up, f"layers.{layer}.mlp.down_proj")

    def _project(self, hidden: Floats, name: str) -> Floats:
        return hidden @ self._weights[f"model.{name}.weight"].T

    def _normalize(self, hidden: Floats, name: str) -> Floats:
        mean_square = np.mean(hidden * hidden, axis=-1, keepdims=True)
        normed: Floats = hidden / np.sqrt(mean_square + self._epsilon)
        return normed * self._weights[f"model.{name}.weight"]


def _rotate(heads: Floats, cosine: Floats, sine: Floats) -> Floats:
    first, second = np.split(heads, 2, axis=-1)
    return np.concatenate([first * cosine - second * sine, second * cosine + first * sine], axis=-1)


def _silu(values: Floats) -> Floats:
    # The sigmoid, written with tanh so that it cannot overflow.
    sigmoid: Floats = 0.5 + 0.5 * np.tanh(0.5 * values)
    return values * sigmoid
