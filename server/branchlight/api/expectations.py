"""The expectations that only a run supports: listing and confirming them. Nothing here runs anything."""

import functools
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from branchlight.api.interactive.layout import names_tested_by
from branchlight.source.files import read_text
from branchlight.source.limits import refusal_of
from branchlight.source.parser import parse
from branchlight.source.structure import SourceFile
from branchlight.source.text import Edit, Span, Text
from branchlight.write.merge.testfile import GeneratedTest, generated_tests
from branchlight.write.review.doubts import confirmation, doubt, edited_value

_OUTPUT_FOLDERS = ("target", "build", "out", "bin", "node_modules")


@dataclass(frozen=True, slots=True)
class Listed:
    path: Path
    text: Text
    test: GeneratedTest
    rank: int
    """The lower, the more doubtful."""
    doubt: str | None

    @property
    def name(self) -> str:
        return f"{self.path.stem}#{self.test.name}"


@functools.lru_cache(maxsize=4)
def tests_in(text: Text) -> tuple[GeneratedTest, ...]:
    """The generated ones. Several features ask at each keystroke."""
    return tuple(generated_tests(text))


def extent_of(test: GeneratedTest) -> Span:
    """With its comment."""
    return Span(min(test.comment_span.start, test.span.start), test.span.end)


def observed_in(targets: Iterable[Path], open_texts: Mapping[Path, Text]) -> list[Listed]:
    """In files and folders, the most doubtful first. It reads no build, and so runs nothing."""
    found = [each for each in generated_in(targets, open_texts) if each.test.comment.origin == "observed"]
    return sorted(found, key=lambda each: each.rank)


def generated_in(targets: Iterable[Path], open_texts: Mapping[Path, Text]) -> Iterator[Listed]:
    for path in dict.fromkeys(path for target in targets for path in _java_files(target, open_texts)):
        # As UTF-8 whatever it is: bytes that are not come back unchanged when it is written.
        text = open_texts.get(path) or read_text(path)
        tests = generated_tests(text)
        subject = _class_under_test(path, open_texts) if tests else None
        yield from (Listed(path, text, test, *doubt(test.comment, subject)) for test in tests)


def _class_under_test(test: Path, open_texts: Mapping[Path, Text]) -> SourceFile | None:
    """Where it lies in the usual layouts, as only the build knows of others."""
    names = [f"{name}.java" for name in names_tested_by(test)]
    places = (
        folder.with_name(main) / test.parent.relative_to(folder) / name
        for folder in test.parents
        if folder.name == "test"
        for main in ("main", "src")
        for name in names
    )
    path = next((place for place in places if place.is_file() and not refusal_of(place, "utf-8")), None)
    return parse(path, open_texts.get(path) or read_text(path)) if path else None


def _java_files(target: Path, open_texts: Mapping[Path, Text]) -> Iterator[Path]:
    if not target.is_dir():
        yield target
        return
    for folder, inner, names in os.walk(target):
        # Beside the sources `build` is output, and among them it is a package.
        skipped = _OUTPUT_FOLDERS if "src" in inner else ()
        inner[:] = sorted(name for name in inner if not name.startswith(".") and name not in skipped)
        paths = (Path(folder, name) for name in sorted(names) if name.endswith(".java"))
        yield from (path for path in paths if os.access(path, os.R_OK))
    yield from (path for path in open_texts if path.is_relative_to(target))


def confirm(text: Text, test: GeneratedTest) -> list[Edit] | str:
    """The edits or, where the assertion has been changed by hand, the value to `correct` the rest to."""
    return edited_value(text, test) or confirmation(text, test)
