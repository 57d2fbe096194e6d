"""Somebody's own model, with `text_input` and `text_output`. It cannot be stopped."""

from .engine import Engine
from .text import TextJob


class GenericJob(TextJob):
    separate_final = property(lambda self: self.model.decoupled)

    def respond(self, token, finish):
        if self.streaming or finish:
            self.send({"text_output": [self.delta(finish).encode()]}, bool(finish))


class Model(Engine):
    def admit(self, request_id, inputs, reply):
        job = GenericJob(self, request_id, inputs, reply, inputs.one("text_input"))
        return job.configure(
            inputs.one("max_tokens", 4096), self.decoupled and inputs.one("stream")
        )
