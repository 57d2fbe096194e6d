"""Reads and writes Triton's tensors, for requests that hold a batch of one."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import triton_python_backend_utils as triton
from numpy.typing import NDArray

Scalar = TypeVar("Scalar", int, float, bool)
Outputs = dict[str, NDArray[Any]]


class Inputs:
    def __init__(self, request: triton.InferenceRequest) -> None:
        self._request = request

    def array(self, name: str) -> NDArray[Any]:
        """The input without its batch dimension; empty if the request lacks it."""
        tensor = triton.get_input_tensor_by_name(self._request, name)
        if tensor is None:
            return np.empty(0)
        batch = tensor.as_numpy()
        if len(batch) != 1:
            raise ValueError(f"{name} must hold a batch of one")
        # A copy, since the tensor's memory goes back to Triton when `execute` returns.
        return np.array(batch[0], ndmin=1)

    def scalar(self, name: str, default: Scalar) -> Scalar:
        values = self.array(name)
        return type(default)(values.flat[0]) if values.size else default

    def texts(self, name: str) -> list[str]:
        return [value.decode() for value in self.array(name)]

    def text(self, name: str) -> str:
        return "".join(self.texts(name))


def response(outputs: Outputs) -> triton.InferenceResponse:
    """Adds the batch dimension to each output."""
    tensors = [triton.Tensor(name, values[np.newaxis]) for name, values in outputs.items()]
    return triton.InferenceResponse(output_tensors=tensors)


def error_response(reason: str) -> triton.InferenceResponse:
    return triton.InferenceResponse(output_tensors=[], error=triton.TritonError(reason))


def answer_each(
    requests: Sequence[triton.InferenceRequest], answer: Callable[[Inputs], Outputs]
) -> list[triton.InferenceResponse]:
    responses = []
    for request in requests:
        try:
            responses.append(response(answer(Inputs(request))))
        except ValueError as error:
            responses.append(error_response(str(error)))
    return responses


def folder_parameter(arguments: dict[str, str], name: str) -> Path:
    return Path(json.loads(arguments["model_config"])["parameters"][name]["string_value"])
