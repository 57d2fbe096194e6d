"""`tensorrt_llm_bls`: one request at a time, out of reach of both stop and cancel."""

from .engine import Engine
from .tokens import TokenJob


class BlsJob(TokenJob):
    separate_final = True

    def outputs(self, ids, new):
        accumulates = self.streaming and self.model.parameters["accumulate_tokens"] == "true"
        text = self.model.vocabulary.decode(self.ids if accumulates else ids, True)
        return {**super().outputs(ids, new), "text_output": [text.encode()]}


class Model(Engine):
    blocks = True

    def admit(self, request_id, inputs, reply):
        job = BlsJob(self, request_id, inputs, reply, inputs.one("text_input"))
        job.configure(
            inputs.one("max_tokens"),
            inputs.one("stream"),
            inputs.one("end_id", self.vocabulary.end.id),
            [self.vocabulary.encode(word) for word in inputs.get("stop_words", [])],
        )
        job.honours_cancel = False
        return job
