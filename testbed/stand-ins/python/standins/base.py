"""What every stand-in shares: its settings, its journal, and Triton's tensors."""

import json
import os
import time
import uuid
from pathlib import Path

import numpy as np
import triton_python_backend_utils as triton

from .script import read_script
from .vocabulary import Vocabulary


class StandIn:
    needs_vocabulary = True

    def initialize(self, args):
        config = json.loads(args["model_config"])
        self.name = config["name"]
        self.parameters = {key: at["string_value"] for key, at in config["parameters"].items()}
        self.decoupled = triton.using_decoupled_model_transaction_policy(config)
        self.output_types = {
            output["name"]: triton.triton_string_to_numpy(output["data_type"])
            for output in config["output"]
        }
        self.settings = json.loads(Path(args["model_repository"], "1/stand-in.json").read_bytes())
        if "loadError" in self.settings:
            raise RuntimeError(self.settings["loadError"])
        self.release = self.settings["release"]
        journal = Path(self.settings["root"], "journal.jsonl")
        self.journal = os.open(journal, os.O_WRONLY | os.O_APPEND)
        if self.needs_vocabulary:
            self.vocabulary = Vocabulary(self.settings["tokenizer"])

    def record(self, event, key="", **fields):
        fields = {name: value for name, value in fields.items() if value is not None}
        line = json.dumps({"event": event, "key": key, "atMs": time.time() * 1000, **fields})
        os.write(self.journal, f"{line}\n".encode())

    def record_arrival(self, event, key, request_id, script, prompt, inputs):
        fields = {"requestId": request_id, "tag": script.get("tag"), "prompt": prompt}
        self.record(event, key, model=self.name, inputs=inputs, **fields)

    def record_instant(self, request_id, prompt, inputs):
        """Records a request that generates nothing."""
        key, script = uuid.uuid4().hex, read_script(prompt, self.settings["defaults"])
        self.record_arrival("queued", key, request_id, script, prompt, inputs)
        self.record("ended", key, reason="finished")

    def response(self, outputs, wanted=None):
        """A response with those of `outputs` that the model declares and the caller wants."""
        tensors = [
            triton.Tensor(name, np.array(values, dtype=self.output_types[name]))
            for name, values in outputs.items()
            if name in self.output_types and (wanted is None or name in wanted)
        ]
        return triton.InferenceResponse(output_tensors=tensors)


class Inputs(dict):
    """A request's tensors as flat lists, in the form that the journal keeps."""

    def __init__(self, request):
        super().__init__({at.name(): flatten(at.name(), at.as_numpy()) for at in request.inputs()})

    def one(self, name, default=None):
        return self[name][0] if self.get(name) else default


def flatten(name, array):
    values = array.ravel().tolist()
    if name == "embedding_bias":
        return [f"{number}:{bias:.6g}" for number, bias in enumerate(values) if bias]
    if array.dtype == object:
        return [value.decode() for value in values]
    if array.dtype == np.uint64:
        return [str(value) for value in values]
    if array.dtype == np.float32:
        return [float(f"{value:.6g}") for value in values]
    return values


class Reply:
    """The responses to one request."""

    def __init__(self, model, request):
        self.model = model
        self.wanted = set(request.requested_output_names())
        self.held = None
        try:
            self.sender = request.get_response_sender()
        except triton.TritonModelException:
            # Before 24.06, a model that is not decoupled returns its response from `execute`.
            self.sender = None

    def send(self, outputs, final=False):
        self._send(self.model.response(outputs, self.wanted), final)

    def fail(self, message, final=True):
        error = triton.TritonError(message)
        self._send(triton.InferenceResponse(output_tensors=[], error=error), final)

    def close(self):
        """Sends the final flag by itself."""
        self.sender.send(flags=triton.TRITONSERVER_RESPONSE_COMPLETE_FINAL)

    def is_cancelled(self):
        return self.sender is not None and self.sender.is_cancelled()

    def _send(self, response, final):
        if self.sender is None:
            self.held = response
        else:
            self.sender.send(response, triton.TRITONSERVER_RESPONSE_COMPLETE_FINAL if final else 0)
