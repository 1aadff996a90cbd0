"""Reads what a server sends back. A gateway or a local server may keep to little of the API."""

import json
import re
from itertools import islice
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from branchlight.llm.cost import Tokens

A = TypeVar("A", bound=BaseModel)

_OBJECT_START = re.compile(r'\{\s*"')
_MOST_STARTS = 200
_DECODER = json.JSONDecoder(strict=False)  # small models leave line breaks in strings


class _Block(BaseModel):
    type: str
    text: str = ""


class _Usage(BaseModel):
    input_tokens: int | None = None
    output_tokens: int | None = None
    cache_creation_input_tokens: int | None = None
    cache_read_input_tokens: int | None = None


class Reply(BaseModel):
    content: list[_Block]
    stop_reason: str | None = None
    usage: _Usage | None = None

    @property
    def text(self) -> str:
        return "".join(block.text for block in self.content if block.type == "text")

    @property
    def tokens(self) -> Tokens | None:
        """None if the server did not count them."""
        usage = self.usage or _Usage()
        counts = (
            usage.input_tokens,
            usage.output_tokens,
            usage.cache_creation_input_tokens,
            usage.cache_read_input_tokens,
        )
        tokens = Tokens(*(max(count or 0, 0) for count in counts))
        return None if tokens == Tokens() else tokens


def read_answer(text: str, schema: type[A]) -> A | None:
    """The last object that fits, among prose and code fences. Earlier ones are a model's drafts."""
    answer, end = None, 0
    for start in islice(_OBJECT_START.finditer(text), _MOST_STARTS):
        if start.start() < end:
            continue
        try:
            value, after = _DECODER.raw_decode(text, start.start())
            # Half of a surrogate pair is valid JSON, and could be neither stored nor sent back.
            whole = json.dumps(value, ensure_ascii=False).encode(errors="replace")
            answer, end = schema.model_validate_json(whole), after
        except (ValueError, RecursionError, ValidationError):
            continue
    return answer
