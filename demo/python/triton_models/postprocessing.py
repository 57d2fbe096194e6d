"""The ensemble's last step: token ids to text.

Like NVIDIA's, it decodes each response alone, so a streamed character that spans two tokens is
lost. The demo serves the inner model first for that reason.
"""

from __future__ import annotations

import numpy as np
import triton_python_backend_utils as triton
from tokenizers import Tokenizer

from .tensors import Inputs, Outputs, answer_each, folder_parameter


class TritonPythonModel:
    def initialize(self, arguments: dict[str, str]) -> None:
        folder = folder_parameter(arguments, "tokenizer_dir")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))

    def execute(self, requests: list[triton.InferenceRequest]) -> list[triton.InferenceResponse]:
        return answer_each(requests, self._decode)

    def _decode(self, inputs: Inputs) -> Outputs:
        ids = inputs.array("TOKENS_BATCH")[0, : inputs.scalar("SEQUENCE_LENGTH", 0)]
        text = self._tokenizer.decode(ids.tolist(), skip_special_tokens=True)
        return {"OUTPUT": np.array([text.encode()], np.object_)}
