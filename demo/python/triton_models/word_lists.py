"""TensorRT-LLM's word lists: a row of token ids over a row of their words' ends, padded with -1."""

from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray


def pack_words(words: list[list[int]]) -> NDArray[np.int32]:
    ids = [token for word in words for token in word]
    ends = list(accumulate(len(word) for word in words if word))
    packed = np.full((2, max(len(ids), 1)), -1, np.int32)
    packed[0, : len(ids)] = ids
    packed[1, : len(ends)] = ends
    return packed


def unpack_words(packed: NDArray[np.int32]) -> list[list[int]]:
    if packed.size == 0:
        return []
    ids, ends = packed.tolist()
    bounds = [0, *(end for end in ends if end > 0)]
    return [ids[start:end] for start, end in pairwise(bounds)]
