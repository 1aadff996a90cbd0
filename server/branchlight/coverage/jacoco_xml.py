"""Finds and reads JaCoCo's XML report."""

import functools
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from branchlight.errors import UserError

_HOW = "`mvn test jacoco:report`, or Gradle's `jacocoTestReport` with `xml.required`, writes one."


class Line(NamedTuple):
    missed_instructions: int
    covered_instructions: int
    missed_branches: int
    covered_branches: int


@dataclass
class Reported:
    """What a report says of one source file."""

    lines: dict[int, Line] = field(default_factory=dict)
    starts: dict[tuple[str, str], list[int]] = field(default_factory=dict)
    """The first line of each method, by its class's binary name and its own name."""


@dataclass(frozen=True)
class JacocoReport:
    path: Path
    written: int
    """In nanoseconds, as a file's time."""
    files: Mapping[tuple[str, str], Sequence[Reported]]
    """By package and file name. A report of several modules may have a name more than once."""


def places_of(name: str, folders: Sequence[Path]) -> list[Path]:
    relative = Path(name.replace("\\", "/")).expanduser()
    return list(dict.fromkeys(Path(os.path.normpath(folder / relative)) for folder in folders))


def find_report(name: str, folders: Sequence[Path]) -> JacocoReport:
    """From the first of the folders that has it."""
    places = places_of(name, folders)
    for place in places:
        try:
            status = place.stat()
            return _read(place, status.st_mtime_ns, status.st_size)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            raise UserError(
                f"Cannot read {place}: {error.strerror}.", "The setting jacocoReport must name the XML file."
            ) from None
    raise UserError(
        f"The setting jacocoReport names {' or '.join(map(str, places))}, which does not exist.", _HOW
    )


@functools.lru_cache(maxsize=4)
def _read(path: Path, written: int, _size: int) -> JacocoReport:
    files: dict[tuple[str, str], list[Reported]] = {}
    try:
        with path.open("rb") as stream:
            elements = ElementTree.iterparse(stream, ("start", "end"))
            if (root := next(elements)[1].tag) != "report":
                raise ValueError(f"it starts with <{root}>, not <report>")
            for event, element in elements:
                if event == "end" and element.tag == "package":
                    package = element.attrib["name"].replace("/", ".")
                    for name, reported in _files_of(element).items():
                        files.setdefault((package, name), []).append(reported)
                    element.clear()  # a large project's report has millions of elements
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        why = f"an element lacks {error}" if isinstance(error, KeyError) else error
        raise UserError(f"{path} is not a whole XML report of JaCoCo's: {why}.", _HOW) from None
    return JacocoReport(path, written, files)


def _files_of(package: ElementTree.Element) -> dict[str, Reported]:
    files = {
        file.attrib["name"]: Reported(
            {
                int(line.attrib["nr"]): Line(*(int(line.get(key, 0)) for key in ("mi", "ci", "mb", "cb")))
                for line in file.iter("line")
            }
        )
        for file in package.iter("sourcefile")
    }
    for owner in package.iter("class"):
        if reported := files.get(owner.get("sourcefilename", "")):
            for method in owner.iterfind("method[@line]"):
                key = owner.attrib["name"].replace("/", "."), method.attrib["name"]
                reported.starts.setdefault(key, []).append(int(method.attrib["line"]))
    return files
