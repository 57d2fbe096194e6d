"""A model that takes one text tensor and returns one float vector."""

import hashlib
import math
import re

from .base import Inputs, StandIn


def embedding_of(text, dimensions=16):
    """The same vector as `embedding.ts` gives."""
    words = re.findall(r"[^ \t\r\n]+", text.lower()) or [""]
    digests = [hashlib.sha256(word.encode()).digest() for word in words]
    sums = [sum(digest[at % 32] - 127.5 for digest in digests) for at in range(dimensions)]
    length = math.hypot(*sums) or 1
    return [value / length for value in sums]


class Model(StandIn):
    needs_vocabulary = False

    def execute(self, requests):
        return [self.response(self.embed(request)) for request in requests]

    def embed(self, request):
        inputs = Inputs(request)
        self.record_instant(request.request_id(), inputs.one("text"), inputs)
        return {"embedding": [embedding_of(text) for text in inputs["text"]]}
