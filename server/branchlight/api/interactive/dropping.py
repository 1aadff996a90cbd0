"""Takes single tests back out of an insertion that has not been made yet."""

import re
from collections.abc import Collection
from dataclasses import replace

from branchlight.coverage.comments import bare
from branchlight.pipeline.generated import Generated
from branchlight.source.text import Edit, Span, Text, apply_edits

_BREAK = r"(?:\r\n|\n|\r(?!\n))"
_IMPORT = re.compile(r"\bimport (?:static )?[\w.$]+\.([\w$]+);")


def keeping(generated: Generated, names: Collection[str]) -> Generated:
    """With these of its new tests alone, at least one, and only the imports that they need."""
    sources = {name: generated.after.slice(span) for name, span in generated.added.items()}
    dropped = [name for name in sources if name not in names]
    if not dropped:
        return generated
    before = generated.before or Text("")
    edits = list(generated.edits)
    for source in map(sources.pop, dropped):
        edits = [Edit(edit.span, _without(edit.text, source, 2)) for edit in edits]
    used = set(re.findall(r"[\w$]+", _IMPORT.sub("", bare(apply_edits(before, edits).content))))
    edits = [Edit(edit.span, _without_imports(edit.text, used)) for edit in edits]
    edits = [edit for edit in edits if edit.text.strip() or edit.span.start < edit.span.end]
    after = apply_edits(before, edits)
    starts = {name: after.content.rindex(source) for name, source in sources.items()}
    return replace(
        generated,
        edits=tuple(edits),
        after=after,
        added={name: Span(start, start + len(sources[name])) for name, start in starts.items()},
        tests={goal: test for goal, test in generated.tests.items() if test.partition("#")[2] not in dropped},
    )


def _without_imports(text: str, used: Collection[str]) -> str:
    for found in _IMPORT.finditer(text):
        if found[1] not in used and re.search(rf"(?:^|[\r\n]){re.escape(found[0])}", text):
            # A block's last import takes the empty line after the block with it.
            alone = re.search(rf"(?:^|{_BREAK}{{2}}){re.escape(found[0])}{_BREAK}{{2}}", text)
            text = _without(text, found[0], 2 if alone else 1)
    return text


def _without(text: str, piece: str, breaks: int) -> str:
    """Also cuts that many line breaks: those after the piece or, if it is the last, those before it."""
    gap, quoted = f"{_BREAK}{{{breaks}}}", re.escape(piece)
    for pattern in (quoted + gap, gap + quoted, quoted):
        if found := re.search(pattern, text):
            return text[: found.start()] + text[found.end() :]
    return text
