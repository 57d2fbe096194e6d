"""The numpy engine behind TensorRT-LLM's tensors and its stop request."""

from __future__ import annotations

import json

import numpy as np
import triton_python_backend_utils as triton

from cpu_engine.generation import NO_END_TOKEN, Engine, Request, Token
from cpu_engine.sampling import Sampling
from cpu_engine.scheduler import Scheduler

from .tensors import Inputs, error_response, folder_parameter, response
from .word_lists import unpack_words

FINAL = triton.TRITONSERVER_RESPONSE_COMPLETE_FINAL


class TritonPythonModel:
    def initialize(self, arguments: dict[str, str]) -> None:
        engine_config = folder_parameter(arguments, "gpt_model_path") / "config.json"
        limits = json.loads(engine_config.read_text())["build_config"]
        self._engine = Engine(folder_parameter(arguments, "tokenizer_dir"), limits["max_seq_len"])
        self._scheduler = Scheduler(limits["max_batch_size"])

    def execute(self, requests: list[triton.InferenceRequest]) -> None:
        for request in requests:
            sender = request.get_response_sender()
            try:
                self._accept(request.request_id(), Inputs(request), sender)
            except ValueError as error:
                sender.send(error_response(str(error)), FINAL)

    def finalize(self) -> None:
        self._scheduler.close()

    def _accept(self, request_id: str, inputs: Inputs, sender: triton.ResponseSender) -> None:
        if inputs.scalar("stop", False):
            if not request_id:
                raise ValueError("Trying to stop a request but request ID is not provided")
            self._scheduler.stop(request_id)
            sender.send(triton.InferenceResponse(output_tensors=[]), FINAL)
            return
        request = _read_request(inputs)
        reply = _Reply(sender, inputs, request.prompt)
        self._scheduler.submit(request_id, self._engine.generate(request), reply)


def _read_request(inputs: Inputs) -> Request:
    if inputs.scalar("beam_width", 1) != 1:
        raise ValueError("beam_width must be 1: this engine has no beam search")
    bias = inputs.array("embedding_bias")
    return Request(
        prompt=inputs.array("input_ids")[: inputs.scalar("input_lengths", 0)].tolist(),
        max_tokens=inputs.scalar("request_output_len", 0),
        min_tokens=inputs.scalar("min_tokens", 0),
        end_token=inputs.scalar("end_id", NO_END_TOKEN),
        stop_sequences=unpack_words(inputs.array("stop_words_list")),
        guide_kind=inputs.text("guided_decoding_guide_type"),
        guide=inputs.text("guided_decoding_guide"),
        sampling=Sampling(
            temperature=inputs.scalar("temperature", 1.0),
            top_k=inputs.scalar("runtime_top_k", 0),
            top_p=inputs.scalar("runtime_top_p", 0.0),
            seed=inputs.scalar("seed", 0),
            repetition_penalty=inputs.scalar("repetition_penalty", 1.0),
            presence_penalty=inputs.scalar("presence_penalty", 0.0),
            frequency_penalty=inputs.scalar("frequency_penalty", 0.0),
            bias=bias if bias.size else None,
        ),
    )


class _Reply:
    """Sends a token a response when streaming, and otherwise all of them in one."""

    def __init__(self, sender: triton.ResponseSender, inputs: Inputs, prompt: list[int]) -> None:
        self._sender = sender
        self._streaming = inputs.scalar("streaming", False)
        self._reports_log_probs = inputs.scalar("return_log_probs", False)
        self._prompt_length = len(prompt)
        echoes = not (self._streaming or inputs.scalar("exclude_input_in_output", False))
        self._echo = prompt if echoes else []
        self._unsent: list[Token] = []
        self._total_log_prob = 0.0

    def token(self, token: Token) -> None:
        self._unsent.append(token)
        if token.is_last or self._streaming:
            self._send(FINAL if token.is_last else 0)

    def stopped(self) -> None:
        if self._unsent:
            self._send(FINAL)
        else:
            self._sender.send(None, FINAL)

    def failed(self, reason: str) -> None:
        self._sender.send(error_response(reason), FINAL)

    def is_cancelled(self) -> bool:
        return self._sender.is_cancelled()

    def _send(self, flags: int) -> None:
        tokens, self._unsent = self._unsent, []
        ids = self._echo + [token.id for token in tokens]
        log_probs = [token.log_probability if self._reports_log_probs else 0.0 for token in tokens]
        self._total_log_prob += sum(log_probs)
        outputs = response(
            {
                "output_ids": np.array([ids], np.int32),
                "sequence_length": np.array([len(ids)], np.int32),
                "cum_log_probs": np.array([self._total_log_prob], np.float32),
                "output_log_probs": np.array([log_probs], np.float32),
                "num_input_tokens": np.array([self._prompt_length], np.int32),
                "num_output_tokens": np.array([len(tokens)], np.int32),
            }
        )
        self._sender.send(outputs, flags)
