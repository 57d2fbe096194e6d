"""One request's generation, in steps short enough to interleave with others and to stop."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from .guidance import GuideCompiler
from .sampling import Sampler, Sampling, log_probability
from .transformer import Transformer

PROMPT_TOKENS_PER_STEP = 64
NO_END_TOKEN = -1


@dataclass(frozen=True)
class Request:
    prompt: list[int]
    max_tokens: int
    min_tokens: int = 0
    end_token: int = NO_END_TOKEN
    stop_sequences: Sequence[list[int]] = ()
    sampling: Sampling = field(default_factory=Sampling)
    guide_kind: str = ""
    guide: str = ""


@dataclass(frozen=True)
class Token:
    id: int
    log_probability: float
    is_last: bool


Steps = Iterator[Token | None]
"""Gives None for each step that only reads the prompt."""


class Engine:
    def __init__(self, folder: Path, context_length: int) -> None:
        self._model = model = Transformer(folder)
        self._guides = GuideCompiler(folder, model.vocabulary_size, model.end_token)
        self._context_length = context_length

    def generate(self, request: Request) -> Steps:
        self._check(request)
        model, prompt = self._model, request.prompt
        max_tokens = min(request.max_tokens, self._context_length - len(prompt))
        sampler = Sampler(request.sampling, prompt, model.vocabulary_size)
        guide = None
        if request.guide_kind:
            guide = self._guides.compile(request.guide_kind, request.guide)

        cache = model.new_cache(len(prompt) + max_tokens)
        while len(prompt) - cache.length > PROMPT_TOKENS_PER_STEP:
            model.forward(prompt[cache.length : cache.length + PROMPT_TOKENS_PER_STEP], cache)
            yield None

        unread = prompt[cache.length :]
        output: list[int] = []
        while True:
            logits = model.forward(unread, cache)
            allowed = logits.copy()
            if guide:
                guide.forbid_tokens(allowed)
            if len(output) < request.min_tokens and request.end_token != NO_END_TOKEN:
                allowed[request.end_token] = -np.inf
            token = sampler.choose(allowed)
            output.append(token)
            is_last = len(output) == max_tokens or _has_ended(request, output)
            if guide and token == model.end_token:
                is_last = True
            elif guide:
                guide.advance(token)
            yield Token(token, log_probability(logits, token), is_last)
            if is_last:
                return
            unread = [token]

    def _check(self, request: Request) -> None:
        length, limit = len(request.prompt), self._context_length - 1
        if length > limit:
            # TensorRT-LLM's wording, which clients match.
            raise ValueError(f"Prompt length ({length}) exceeds maximum input length ({limit})")
        if length == 0 or request.max_tokens < 1:
            raise ValueError("The prompt must not be empty, and request_output_len must be above 0")
        size = self._model.vocabulary_size
        ends = [] if request.end_token == NO_END_TOKEN else [request.end_token]
        if not all(0 <= token < size for token in request.prompt + ends):
            raise ValueError(f"Token ids must be from 0 to {size - 1}")


def _has_ended(request: Request, output: list[int]) -> bool:
    return output[-1] == request.end_token or any(
        output[-len(sequence) :] == sequence for sequence in request.stop_sequences
    )
