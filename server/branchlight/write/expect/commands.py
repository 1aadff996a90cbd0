"""Whether a collaborator's method asks or tells, judged by its name."""

import re

from branchlight.candidate.types import Member

_QUERY = re.compile(
    r"(get|is|has|find|exists|contains|count|load|lookup|read|fetch|close|to|as|can|matches|supports)(?![a-z])"
)
_CHANGES = re.compile(
    r"(save|store|persist|insert|create|update|merge|delete|remove|send|publish|push|post|charge|archive"
    r"|approve|cancel|register|revoke|schedule|submit|evict)(?![a-z])"
)


def is_query(method: Member) -> bool:
    return bool(_QUERY.match(method.name))


def changes_something(method: Member) -> bool:
    return bool(_CHANGES.match(method.name))
