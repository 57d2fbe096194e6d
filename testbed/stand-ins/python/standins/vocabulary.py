"""A real tokenizer, and the tokens that a script asks for."""

import functools
import itertools
import json
from pathlib import Path
from typing import NamedTuple

from tokenizers import Tokenizer

FILLER = " and on"


class Token(NamedTuple):
    id: int
    text: str  # What it adds to the answer: nothing, while a character is incomplete.
    special: bool


class Vocabulary:
    def __init__(self, folder):
        self.tokenizer = Tokenizer.from_file(str(Path(folder, "tokenizer.json")))
        end = json.loads(Path(folder, "tokenizer_config.json").read_bytes())["eos_token"]
        end = end if isinstance(end, str) else end["content"]
        self.end = Token(self.tokenizer.token_to_id(end), end, True)
        added = self.tokenizer.get_added_tokens_decoder()
        self.special_ids = {number for number, token in added.items() if token.special}
        self.tokens_of = functools.lru_cache(256)(self._tokens_of)

    def encode(self, text, add_special_tokens=False):
        return self.tokenizer.encode(text, add_special_tokens=add_special_tokens).ids

    def decode(self, ids, skip_special_tokens=False):
        return self.tokenizer.decode(ids, skip_special_tokens=skip_special_tokens)

    def _tokens_of(self, text):
        ids, tokens, context, done = self.encode(text), [], 0, 0
        for index, number in enumerate(ids):
            known = self.decode(ids[context:done])
            piece = self.decode(ids[context : index + 1])[len(known) :]
            if piece.endswith("\ufffd") and index + 1 < len(ids):
                piece = ""
            else:
                context, done = done, index + 1
            tokens.append(Token(number, piece, number in self.special_ids))
        return tokens

    def answer(self, script, prompt, prompt_ids):
        """What is left to say after the prompt, then the end token, then filler for ever.

        Also returns whether the prompt already held the start of the answer.
        """
        unit = self.tokens_of(script["say"])
        total = (
            float("inf") if script.get("endless") and unit else len(unit) * script.get("repeat", 1)
        )
        said = tokens_said(prompt_ids, unit, total)
        characters = characters_said(prompt, script["say"])
        head = []
        if characters > sum(len(token.text) for token in unit[:said]):
            head, said = self.tokens_of(script["say"][characters:]), len(unit)
        elif said == 1 and unit[0].text.isspace():
            said = 0
        positions = itertools.takewhile(lambda at: at < total, itertools.count(said))
        body = (unit[at % len(unit)] for at in positions)
        filler = itertools.cycle(self.tokens_of(FILLER))
        return itertools.chain(head, body, [self.end], filler), said > 0


def tokens_said(prompt_ids, unit, total):
    """The length of the longest start of the answer with which the prompt ends."""
    for count in range(min(len(prompt_ids), total), 0, -1):
        start = len(prompt_ids) - count
        if all(prompt_ids[start + at] == unit[at % len(unit)].id for at in range(count)):
            return count
    return 0


def characters_said(prompt, answer):
    """The same for text, which the prompt may have split into other tokens."""
    start = prompt.find(answer[:1], max(0, len(prompt) - len(answer))) if answer else -1
    while start >= 0 and not answer.startswith(prompt[start:]):
        start = prompt.find(answer[0], start + 1)
    return len(prompt) - start if start >= 0 and len(prompt[start:].strip()) > 1 else 0
