"""Chooses a token from logits, by TensorRT-LLM's parameters and with its defaults."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .weights import Floats


@dataclass(frozen=True)
class Sampling:
    temperature: float = 1.0
    top_k: int = 0
    top_p: float = 0.0
    seed: int = 0
    repetition_penalty: float = 1.0
    presence_penalty: float = 0.0
    frequency_penalty: float = 0.0
    bias: Floats | None = None

    def __post_init__(self) -> None:
        if not (self.temperature >= 0 and self.top_k >= 0 and 0 <= self.top_p <= 1):
            raise ValueError("temperature and top_k must not be negative, and top_p is from 0 to 1")
        if not self.repetition_penalty > 0:
            raise ValueError("repetition_penalty must be above 0")

    @property
    def is_greedy(self) -> bool:
        return self.top_k == 1 or self.temperature == 0 or (self.top_k == 0 and self.top_p == 0)


class Sampler:
    def __init__(self, sampling: Sampling, prompt: Sequence[int], vocabulary_size: int) -> None:
        if sampling.bias is not None and len(sampling.bias) != vocabulary_size:
            raise ValueError(f"embedding_bias must have {vocabulary_size} values, one a token")
        self._sampling = sampling
        self._random = np.random.default_rng(sampling.seed)
        self._times_chosen = np.zeros(vocabulary_size, np.float32)
        self._in_prompt = np.zeros(vocabulary_size, np.bool_)
        self._in_prompt[list(prompt)] = True

    def choose(self, logits: Floats) -> int:
        scores = self._adjust(logits)
        if not np.isfinite(scores.max()):
            raise ValueError("The guide, the bias and min_tokens leave no token to choose")
        token = int(scores.argmax()) if self._sampling.is_greedy else self._draw(scores)
        self._times_chosen[token] += 1
        return token

    def _adjust(self, logits: Floats) -> Floats:
        sampling = self._sampling
        scores = logits.copy() if sampling.bias is None else logits + sampling.bias
        chosen = self._times_chosen > 0
        seen = chosen | self._in_prompt
        penalty = sampling.repetition_penalty
        scores[seen] *= np.where(scores[seen] > 0, 1 / penalty, penalty)
        scores[chosen] -= sampling.presence_penalty
        scores[chosen] -= sampling.frequency_penalty * self._times_chosen[chosen]
        return scores

    def _draw(self, scores: Floats) -> int:
        sampling = self._sampling
        candidates = np.argsort(-scores)[: sampling.top_k or None]
        ranked = scores[candidates].astype(np.float64)
        cumulative = np.exp((ranked - ranked[0]) / sampling.temperature).cumsum()
        last_kept = np.searchsorted(cumulative, (sampling.top_p or 1.0) * cumulative[-1])
        drawn = np.searchsorted(cumulative, self._random.random() * cumulative[last_kept])
        return int(candidates[drawn])


def log_probability(logits: Floats, token: int) -> float:
    shifted = logits - logits.max()
    return float(shifted[token] - np.log(np.exp(shifted).sum()))
