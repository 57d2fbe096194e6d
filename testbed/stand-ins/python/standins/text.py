"""A generation for a backend that decodes correctly, and cuts the text at a stop string."""

from .engine import Job


class TextJob(Job):
    def configure(self, max_tokens, streaming, stops=(), skip_special_tokens=True):
        self.max_tokens, self.streaming, self.stops = max_tokens, streaming, stops
        self.skip_special_tokens = skip_special_tokens
        self.end_ids = {self.model.vocabulary.end.id}
        self.text = ""
        self.sent = 0
        return self

    def accept(self, token, finish):
        if token.id in self.end_ids or (token.special and self.skip_special_tokens):
            return finish
        known = len(self.text)
        self.text += token.text
        found = [self.text.find(stop, max(0, known - len(stop))) for stop in self.stops]
        if any(at >= 0 for at in found):
            self.text = self.text[: min(at for at in found if at >= 0)]
            return "stop"
        return finish

    def delta(self, finish):
        """The text not yet sent, less what could turn out to start a stop string."""
        held = 0 if finish else max((len(stop) - 1 for stop in self.stops), default=0)
        start, self.sent = self.sent, max(self.sent, len(self.text) - held)
        return self.text[start : self.sent]
