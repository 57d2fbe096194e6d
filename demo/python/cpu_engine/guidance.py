"""Guided decoding: keeps a generation within a schema, a pattern or a grammar."""

from pathlib import Path

import numpy as np
from llguidance import LLMatcher, LLTokenizer, grammar_from

from .weights import Floats


class Guide:
    def __init__(self, matcher: LLMatcher) -> None:
        self._matcher = matcher
        self._raise_if_failed()

    def forbid_tokens(self, logits: Floats) -> None:
        bits = np.frombuffer(self._matcher.compute_bitmask(), np.uint8)
        self._raise_if_failed()
        logits[np.unpackbits(bits, count=len(logits), bitorder="little") == 0] = -np.inf

    def advance(self, token: int) -> None:
        self._matcher.consume_token(token)
        self._raise_if_failed()

    def _raise_if_failed(self) -> None:
        if self._matcher.is_error():
            reason = " ".join(self._matcher.get_error().split())
            raise ValueError(f"Invalid guided decoding guide: {reason}")


class GuideCompiler:
    def __init__(self, folder: Path, vocabulary_size: int, end_token: int) -> None:
        source = (folder / "tokenizer.json").read_text(encoding="utf-8")
        self._tokenizer = LLTokenizer(source, n_vocab=vocabulary_size, eos_token=end_token)

    def compile(self, kind: str, guide: str) -> Guide:
        return Guide(LLMatcher(self._tokenizer, _grammar(kind, guide), log_level=0))


def _grammar(kind: str, guide: str) -> str:
    match kind:
        case "json":
            return _grammar("json_schema", '{"type": "object"}')
        case "json_schema":
            # Given free whitespace, a small model may write nothing else.
            return LLMatcher.grammar_from_json_schema(
                guide,
                {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "},
            )
        case "regex":
            return grammar_from("regex", guide)
        case "ebnf_grammar":
            return grammar_from("gbnf", guide)
    raise ValueError("guided_decoding_guide_type must be json, json_schema, regex or ebnf_grammar")
