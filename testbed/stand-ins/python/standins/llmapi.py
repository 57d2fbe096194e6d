"""TensorRT-LLM's LLM API model: cumulative text, and a stop request that answers with an error."""

from .engine import Engine, RefusedError
from .text import TextJob

CANCELLED = "Request cancelled by client"


class LlmApiJob(TextJob):
    honours_cancel = True

    def respond(self, token, finish):
        if not (self.streaming or finish):
            return
        echo = "" if self.inputs.one("sampling_param_exclude_input_from_output") else self.prompt
        outputs = {"text_output": [(echo + self.text).encode()]}
        if self.inputs.one("return_finish_reason"):
            outputs["finish_reason"] = [str(finish).encode()]
        if self.inputs.one("return_stop_reason"):
            outputs["stop_reason"] = [b"None"]
        self.send(outputs, bool(finish))

    def abort(self, reason):
        if self.streaming or reason == "cancelled":
            self.respond(None, "cancelled")
        else:
            self.model.silent.append(self.reply)

    def fail(self, message):
        super().fail(f"Error generating request: {message}")


class Model(Engine):
    def admit(self, request_id, inputs, reply):
        if inputs.one("stop"):
            self.stop(request_id)
            raise RefusedError(CANCELLED)
        return LlmApiJob(self, request_id, inputs, reply, inputs.one("text_input")).configure(
            inputs.one("sampling_param_max_tokens", 32),
            inputs.one("streaming"),
            inputs.get("sampling_param_stop", []),
        )
