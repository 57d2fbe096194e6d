"""A sentence embedding model in ONNX: one text in, one vector of length 1 out."""

from __future__ import annotations

import numpy as np
import onnxruntime
import triton_python_backend_utils as triton
from tokenizers import Tokenizer

from .tensors import Inputs, Outputs, answer_each, folder_parameter

MAX_TOKENS = 512


class TritonPythonModel:
    def initialize(self, arguments: dict[str, str]) -> None:
        folder = folder_parameter(arguments, "tokenizer_dir")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        # Its file asks for both, and truncation would silently drop the end of a text.
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            str(folder / "model.onnx"), options, providers=["CPUExecutionProvider"]
        )

    def execute(self, requests: list[triton.InferenceRequest]) -> list[triton.InferenceResponse]:
        return answer_each(requests, self._embed)

    def _embed(self, inputs: Inputs) -> Outputs:
        ids = np.array([self._tokenizer.encode(inputs.text("text")).ids], np.int64)
        if ids.size > MAX_TOKENS:
            raise ValueError(
                f"Prompt length ({ids.size}) exceeds maximum input length ({MAX_TOKENS})"
            )
        feed = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        (token_vectors,) = self._session.run(["last_hidden_state"], feed)
        mean = token_vectors[0].mean(axis=0)
        return {"embedding": mean / np.linalg.norm(mean)}
