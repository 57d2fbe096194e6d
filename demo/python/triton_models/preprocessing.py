"""The ensemble's first step: text to token ids."""

from __future__ import annotations

import json

import numpy as np
import triton_python_backend_utils as triton
from tokenizers import Tokenizer

from cpu_engine.weights import Floats

from .tensors import Inputs, Outputs, answer_each, folder_parameter
from .word_lists import pack_words


class TritonPythonModel:
    def initialize(self, arguments: dict[str, str]) -> None:
        folder = folder_parameter(arguments, "tokenizer_dir")
        config = json.loads((folder / "config.json").read_text())
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._end_token: int = config["eos_token_id"]
        self._vocabulary_size: int = config["vocab_size"]

    def execute(self, requests: list[triton.InferenceRequest]) -> list[triton.InferenceResponse]:
        return answer_each(requests, self._tokenize)

    def _tokenize(self, inputs: Inputs) -> Outputs:
        prompt = self._encode(inputs.text("QUERY"))
        if not prompt:
            raise ValueError("text_input must not be empty")
        stop_words = [self._encode(word) for word in inputs.texts("STOP_WORDS_DICT")]
        return {
            "INPUT_ID": np.array(prompt, np.int32),
            "REQUEST_INPUT_LEN": np.array([len(prompt)], np.int32),
            "OUT_END_ID": np.array([inputs.scalar("END_ID", self._end_token)], np.int32),
            "STOP_WORDS_IDS": pack_words(stop_words),
            "EMBEDDING_BIAS": self._bias(inputs),
        }

    def _bias(self, inputs: Inputs) -> Floats:
        words = inputs.texts("EMBEDDING_BIAS_WORDS")
        weights = inputs.array("EMBEDDING_BIAS_WEIGHTS")
        if len(words) != len(weights):
            raise ValueError("embedding_bias_words and embedding_bias_weights differ in length")
        bias = np.zeros(self._vocabulary_size, np.float32)
        for word, weight in zip(words, weights, strict=True):
            bias[self._encode(word)] += weight
        return bias

    def _encode(self, text: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(text, add_special_tokens=False).ids
        return ids
