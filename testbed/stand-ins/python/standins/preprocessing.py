"""An ensemble's first step: text to ids."""

import itertools
import time

from .base import Inputs, StandIn
from .script import read_script


class Model(StandIn):
    def execute(self, requests):
        return [self.response(self.prepare(request)) for request in requests]

    def prepare(self, request):
        inputs = Inputs(request)
        prompt = inputs.one("QUERY")
        script = read_script(prompt, self.settings["defaults"])
        self.record_arrival("preprocessing", "", request.request_id(), script, prompt, inputs)
        time.sleep(script.get("preprocessMs", 0) / 1000)
        ids = self.vocabulary.encode(prompt, self.parameters.get("add_special_tokens") != "False")
        words = [self.vocabulary.encode(word) for word in inputs.get("STOP_WORDS_DICT", []) if word]
        flat = list(itertools.chain(*words)) or [0]
        ends = list(itertools.accumulate(map(len, words)))
        return {
            "INPUT_ID": [ids],
            "REQUEST_INPUT_LEN": [[len(ids)]],
            "REQUEST_OUTPUT_LEN": [[inputs.one("REQUEST_OUTPUT_LEN")]],
            "STOP_WORDS_IDS": [[flat, ends + [-1] * (len(flat) - len(ends))]],
            "OUT_END_ID": [[inputs.one("END_ID", self.vocabulary.end.id)]],
            "OUT_PAD_ID": [[inputs.one("PAD_ID", self.vocabulary.end.id)]],
        }
