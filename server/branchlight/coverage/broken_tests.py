"""Test files that do not compile, and the classes whose coverage is unknown without them."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from branchlight.errors import UserError
from branchlight.jvm.build.state import Compiled, DoesNotCompile, first_error
from branchlight.source.files import foreign_encoding, read_text
from branchlight.source.masking import skeleton
from branchlight.source.structure import SourceFile

_AFFIX = re.compile(r"^Test|(?:Unit|Branch)?(?:Tests?|TestCase)$")


@dataclass(frozen=True)
class BrokenTest:
    path: Path
    error: DoesNotCompile
    """Why it does not compile."""
    follows: bool
    """It compiled until another file was left out."""
    names: frozenset[str]
    in_main: bool = False
    """The error is in the main code that it uses."""

    def problem(self, what: str) -> DoesNotCompile:
        return DoesNotCompile(f"{what}: {self.error.cause}.", self.error.remedy, self.error.errors)

    def is_about(self, file: SourceFile) -> bool:
        return not self.names.isdisjoint({file.path.stem, *(m.owner.partition(".")[0] for m in file.methods)})


def broken_tests(compiled: Sequence[Compiled], main: Sequence[Compiled]) -> list[BrokenTest]:
    """Causes come before what follows from them. `main` is the code that the tests were compiled against."""
    tests = (test for each in reversed(compiled) for test in _blaming_main(list(_in(each)), main))
    return sorted(tests, key=lambda test: test.follows)


def _blaming_main(tests: list[BrokenTest], main: Sequence[Compiled]) -> list[BrokenTest]:
    """Of a test that uses a broken main class, javac says only that it cannot find the class."""
    gone = {path.stem for each in main for path in each.left_out}
    users = [test for test in tests if not gone.isdisjoint(test.names)]
    if not users:
        return tests
    if all(test in users or test.follows for test in tests):
        users = tests
    errors = [error for each in reversed(main) for error in each.errors]
    error = DoesNotCompile(first_error(errors), "Mend it, and save.", errors)
    return [
        replace(test, error=error, follows=True, in_main=True) if test in users else test for test in tests
    ]


def _in(compiled: Compiled) -> Iterator[BrokenTest]:
    encoding = compiled.options["encoding"]
    for path in sorted(compiled.left_out):
        entry = compiled.state.entries[str(path)]
        own = () if entry.follows else entry.errors
        errors = [*own, *(error for error in compiled.errors if error not in own)]
        error = DoesNotCompile(first_error(errors), "Mend it, and save.", errors)
        content = ""
        with contextlib.suppress(UserError):  # deleted since, or no text at all
            if foreign := foreign_encoding(path, encoding):
                cause = f"{path.name} is in {foreign}, and the build reads it as {encoding}"
                error = DoesNotCompile(cause, f"Save it in {encoding}.")
            content = read_text(path, encoding).content
        yield BrokenTest(path, error, entry.follows, names_used(path, content))


def names_used(test: Path, content: str) -> frozenset[str]:
    """The words of a test file's code, and the class that it is named after."""
    words = (content[word.start() : word.end()] for word in re.finditer(rb"[\w$]+", skeleton(content)))
    return frozenset({_AFFIX.sub("", test.stem), *words})
