"""What each test class did when it last ran, and whether it would do the same now."""

import contextlib
import functools
import logging
import operator
from bisect import bisect_right
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from branchlight.coverage.layout import REST, Layout
from branchlight.jvm.build import store
from branchlight.jvm.build.state import Compiled
from branchlight.jvm.build.store import digest
from branchlight.jvm.junit import EVERYTHING, TestResult
from branchlight.jvm.shared_state import Footprint, changes_in

log = logging.getLogger(__name__)

_VERSION = 2


@dataclass(frozen=True)
class FileHits:
    classes: Sequence[str]
    digests: Mapping[str, str]
    """Of the parts that were entered, and of the rest."""
    masks: Mapping[str, Sequence[tuple[int, int]]]
    """For each part: the index of a result, with that test's hits in it."""


@dataclass(frozen=True)
class Record:
    test_class: str
    setting: str
    """A digest of all but the project's classes that the tests ran with."""
    touched: Mapping[str, str]
    """The digest of each file and folder that they looked for."""
    results: Sequence[TestResult]
    """Without hits, which would not outlive the probes' numbers."""
    files: Mapping[str, FileHits]
    changes: Sequence[str]
    """The static state that they left changed."""

    @property
    def footprint(self) -> Footprint:
        tests = [(each, (each.class_name, each.method)) for each in self.results if each.method]
        failed = {test for each, test in tests if each.failed}
        passing = dict.fromkeys(
            test for each, test in tests if each.status == "passed" and test not in failed
        )
        return Footprint(self.test_class, list(passing), list(self.touched), self.changes)


class World:
    """The classes that tests would run on now."""

    def __init__(self, setting: str, compiled: Sequence[Compiled], layouts: Mapping[Path, Layout]) -> None:
        self._setting = setting
        self._files = {name: content for each in compiled[::-1] for name, content in each.state.files.items()}
        self._apis = {name: api for each in compiled[::-1] for name, api in each.apis.items()}
        self._folders: dict[str, str] = {}
        self._layouts = {str(path): layout for path, layout in layouts.items()}
        self._owners = {name: path for path, layout in self._layouts.items() for name in layout.classes}
        self._in_order = sorted((each for each in layouts.values() if each.probed.probes), key=_first_id)

    def record(self, test_class: str, results: Sequence[TestResult], touched: Collection[str]) -> Record:
        names = {name.strip("/") for name in touched}
        # A test can also load a class with a loader of its own, and then only the hits tell.
        hits = functools.reduce(operator.or_, (result.hits for result in results), 0)
        while count := bisect_right(self._in_order, hits.bit_length() - 1, key=_first_id):
            layout = self._in_order[count - 1]
            names.update(layout.classes)
            hits &= (1 << layout.probed.first_id) - 1
        files = {path: _file_hits(self._layouts[path], results) for path in self._probed_among(names)}
        bare = [replace(result, hits=0) for result in results]
        digests = {name: self._digest(name) for name in names}
        return Record(test_class, self._setting, digests, bare, files, changes_in(results))

    def still_true(self, record: Record) -> Record | None:
        """The record as a run would make it now, if that is known without one."""
        if record.setting != self._setting:
            return None
        touched = dict(record.touched)
        for path in self._probed_among(touched):
            layout, hits = self._layouts[path], record.files.get(path)
            if not hits or any(
                key not in layout.parts or layout.parts[key].digest != old
                for key, old in hits.digests.items()
            ):
                return None
            # Whatever changed in these classes lies in methods that the tests never entered.
            for name in hits.classes:
                touched.pop(name, None)
            touched.update({name: self._digest(name) for name in layout.classes})
        if any(self._digest(name) != old for name, old in touched.items()):
            return None
        return replace(record, touched=touched)

    def _probed_among(self, names: Collection[str]) -> set[str]:
        if EVERYTHING in names:
            return set(self._layouts)
        return {self._owners[name] for name in names if name in self._owners}

    def _digest(self, name: str) -> str:
        if name in self._files or name.endswith(".class"):
            return self._files.get(name, "")
        if name not in self._folders:
            # Whoever lists a folder, as Spring does, reads declarations, and loads the classes that it runs.
            contents = self._files if name == EVERYTHING else self._apis
            prefix = "" if name in ("", EVERYTHING) else f"{name}/"
            inside = sorted(item for item in contents.items() if item[0].startswith(prefix))
            self._folders[name] = digest(repr(inside))
        return self._folders[name]


def _first_id(layout: Layout) -> int:
    return layout.probed.first_id


def _file_hits(layout: Layout, results: Sequence[TestResult]) -> FileHits:
    masks: dict[str, list[tuple[int, int]]] = {}
    for index, result in enumerate(results):
        for key, mask in layout.split(result.hits).items():
            masks.setdefault(key, []).append((index, mask))
    return FileHits(sorted(layout.classes), {key: layout.parts[key].digest for key in (REST, *masks)}, masks)


class Records:
    """One file for each test class, so that a cancelled run keeps what it finished."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._known: dict[str, Record] = {}

    def current(self, test_class: str, world: World) -> Record | None:
        if test_class not in self._known and (stored := store.load(self._path(test_class), _VERSION)):
            self._known[test_class] = _from_json(stored)
        record = world.still_true(self._known[test_class]) if test_class in self._known else None
        if record:
            self._known[test_class] = record
        return record

    def failed_before(self, test_class: str) -> set[str]:
        record = self._known.get(test_class)
        return {result.name for result in record.results if result.failed} if record else set()

    def put(self, test_class: str, record: Record) -> None:
        self._known[test_class] = record
        try:
            # A failure may come from outside, as from a database that is down, so a restart tries again.
            if any(result.failed for result in record.results):
                self._path(test_class).unlink(missing_ok=True)
            else:
                store.save(self._path(test_class), _VERSION, _to_json(record))
        except OSError as error:
            log.warning("The hits of %s could not be cached: %s", test_class, error)

    def keep_only(self, test_classes: Iterable[str]) -> None:
        wanted = {self._path(name): name for name in test_classes}
        self._known = {name: self._known[name] for name in wanted.values() if name in self._known}
        for path in set(self._folder.glob("*.json")) - wanted.keys():
            with contextlib.suppress(OSError):
                path.unlink()

    def _path(self, test_class: str) -> Path:
        return self._folder / f"{digest(test_class)}.json"


def _to_json(record: Record) -> dict[str, Any]:
    return {
        **vars(record),
        "results": [[each.class_name, each.method, each.status, each.setup] for each in record.results],
        "files": {
            path: {**vars(hits), "masks": {k: [(i, f"{m:x}") for i, m in ms] for k, ms in hits.masks.items()}}
            for path, hits in record.files.items()
        },
    }


def _from_json(stored: Mapping[str, Any]) -> Record:
    results = [
        TestResult(owner, name, status, setup=setup) for owner, name, status, setup in stored["results"]
    ]
    files = {
        path: FileHits(
            hits["classes"],
            hits["digests"],
            {key: [(index, int(mask, 16)) for index, mask in masks] for key, masks in hits["masks"].items()},
        )
        for path, hits in stored["files"].items()
    }
    return Record(
        stored["test_class"], stored["setting"], stored["touched"], results, files, stored["changes"]
    )
