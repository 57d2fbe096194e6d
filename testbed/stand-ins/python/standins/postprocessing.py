"""An ensemble's last step. It decodes each response alone, which damages streamed text."""

from .base import StandIn


class Model(StandIn):
    def execute(self, requests):
        return [self.response(self.decode(request)) for request in requests]

    def decode(self, request):
        inputs = {tensor.name(): tensor.as_numpy() for tensor in request.inputs()}
        ids = inputs["TOKENS_BATCH"].ravel().tolist()
        if self.release == "0.5.0":
            return {"OUTPUT": [[self.vocabulary.decode(ids).encode()]]}
        text = self.vocabulary.decode(ids[: inputs["SEQUENCE_LENGTH"].item()], True)
        return {"OUTPUT": [text.encode()], **{f"OUT_{name}": at for name, at in inputs.items()}}
