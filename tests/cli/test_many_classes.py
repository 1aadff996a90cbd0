"""Whole-repository runs: --shard, --jobs, and resuming."""

import json
import os
import sys
from collections import Counter
from contextlib import closing
from dataclasses import replace
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from branchlight.api.capacity import jobs_that_fit
from branchlight.api.results import Extra, FileResult
from branchlight.api.resume import Finished
from branchlight.api.shards import family_of, shard_of
from branchlight.cli.arguments import parse_arguments
from branchlight.cli.commands import request_of
from branchlight.job import Job
from branchlight.pipeline.engine import Engine
from branchlight.pipeline.report import Report
from branchlight.project import conventions
from branchlight.project.settings import Settings
from branchlight.source.files import read_text
from branchlight.source.parser import parse
from tests.shop import MAIN, STOCK, TEST, contents
from tests.support import write_files


def test_classes_that_could_share_a_test_file_share_a_shard():
    patterns = (*conventions._CLASS_NAMES, *conventions._SPARE_CLASS_NAMES)
    words = ("", "Cart", "CART", "Case", "s", *(pattern.format("") for pattern in patterns), "Unit", "Branch")
    families: dict[str, set[str]] = {}
    for parts, pattern in product(product(words, repeat=3), patterns):
        if "cart" in (name := "".join(parts)).lower():
            families.setdefault(pattern.format(name).lower(), set()).add(family_of(Path(f"{name}.java")))
    assert {name: found for name, found in families.items() if len(found) > 1} == {}


def test_shards_are_even_and_the_same_everywhere():
    assert [shard_of(Path(name), 7) for name in ("a/Cart.java", "b/Cart.java", "Stock.java")] == [6, 6, 3]
    sizes = Counter(shard_of(Path(f"Order{number}Service.java"), 4) for number in range(400))
    assert sorted(sizes) == [1, 2, 3, 4]
    assert min(sizes.values()) > 80


def test_shards_split_the_project(shell):
    parts = [shell.json("coverage", "--shard", f"{number}/2")["branches"] for number in (1, 2)]
    files = sorted([*{Path(branch["file"]).stem for branch in part}] for part in parts)
    assert files == [["Stock"], ["Tickets"]]


@pytest.mark.parametrize(
    ("cores", "gigabytes", "limits", "jobs"),
    [
        (1, 1, {}, 1),
        (8, 64, {}, 4),
        (8, 5, {}, 2),
        (128, 512, {"cpu.max": "max 100000", "memory.max": "max"}, 8),
        (128, 512, {"cpu.max": "600000 100000"}, 3),
        (128, 512, {"memory.max": str(4 << 30)}, 2),
        (128, 512, {"cpu/cpu.cfs_quota_us": "200000", "cpu/cpu.cfs_period_us": "50000"}, 2),
        (128, 512, {"cpu/cpu.cfs_quota_us": "-1", "memory/memory.limit_in_bytes": str(7 << 30)}, 3),
    ],
)
def test_the_default_jobs_fit_the_machine_or_container(tmp_path, monkeypatch, cores, gigabytes, limits, jobs):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(cores), raising=False)
    monkeypatch.setattr(os, "cpu_count", lambda: cores)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=gigabytes << 30))
    write_files(tmp_path, limits)
    assert jobs_that_fit(tmp_path) == jobs


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_an_interrupted_run_is_finished_by_two_jobs(shell):
    # The last two both write StockUnitTest, so they must take turns.
    more = {f"{MAIN}/{name}.java": STOCK.replace("Stock", name) for name in ("Bin", "StockUnit")}
    write_files(
        shell.root, {**more, f"{TEST}/StockTest.java": "package shop;\nabstract class StockTest {}\n"}
    )
    command = "generate", ".", "--evaluations", 300
    process = shell.start(*command, "--jobs", 1)
    assert b"Bin.java" in process.stdout.readline()
    process.terminate()
    process.communicate(timeout=120)
    assert process.returncode == 143
    first = contents(shell.root)[f"{TEST}/BinTest.java"]

    out, err = shell.run(*command, "--jobs", 2, "--format", "json")
    assert err.startswith("Resuming an interrupted run: ")
    written, branches = contents(shell.root), json.loads(out)["branches"]
    assert written[f"{TEST}/BinTest.java"] == first
    tests = [(Path(each["file"]).stem, *each["test"].split("#")) for each in branches if each["test"]]
    assert [(source, owner) for source, owner, _ in tests] == [
        *[("Bin", "BinTest")] * 2,
        *[("Stock", "StockUnitTest")] * 2,
        *[("StockUnit", "StockUnitTest")] * 2,
        *[("Tickets", "TicketsTest")] * 5,
    ]
    assert all(f"void {name}(".encode() in written[f"{TEST}/{owner}.java"] for _, owner, name in tests)
    assert len({test[1:] for test in tests if test[1] == "StockUnitTest"}) == 4


def test_a_finished_class_is_used_only_while_it_holds(shell):
    path = shell.root.resolve() / MAIN / "Stock.java"
    source = parse(path, read_text(path))
    report = Report(source, dict.fromkeys(source.branches, "missed"), {}, {})
    file = FileResult(report, list(report.states))
    with closing(Engine(shell.root.resolve())) as engine:
        engine.load(Settings(), Job())

        def finished(*flags: str) -> Finished:
            return Finished(engine, request_of(parse_arguments(["explain", ".", *flags])))

        first = finished()
        first.add(file.adding(Extra([["solved"]])))
        assert finished("--jobs", "2", "--format", "html").find(file).extras == (Extra([["solved"]]),)
        assert finished("--seed", "1").find(file) is None
        assert finished().find(replace(file, goals=file.goals[:1])) is None
        covered = replace(report, states=dict.fromkeys(source.branches, "covered"))
        assert finished().find(replace(file, report=covered)) is None

        write_files(shell.root, {f"{MAIN}/Other.java": "package shop; class Other {}"})
        assert finished().find(file) is None
        (shell.root / MAIN / "Other.java").unlink()

        record = first._path(file)
        whole = record.read_bytes()
        for damaged in (whole[:-9], whole.replace(b"version 1", b"version 2", 1), b""):
            record.write_bytes(damaged)
            assert finished().find(file) is None
        first.forget()
        assert not record.parent.exists()
