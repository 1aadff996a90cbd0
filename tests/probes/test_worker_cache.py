"""Branchlight's own files in the cache are rebuilt when damaged, and the doctor tries them."""

import shutil
from contextlib import closing

from branchlight.api.doctor import run_checks
from branchlight.job import Job
from branchlight.jvm.worker.classes import worker_classes
from branchlight.jvm.worker.process import Worker
from branchlight.project.jars import is_intact
from tests.support import write_files


def test_every_kind_of_damage_to_a_jar_is_seen(jdk, tmp_path):
    whole, jar = worker_classes(jdk).worker.read_bytes(), tmp_path / "worker.jar"
    half = len(whole) // 2
    assert not is_intact(jar)
    for content in (b"", whole[:half], whole[:-1], whole[:half] + bytes(4096) + whole[half + 4096 :], whole):
        jar.write_bytes(content)
        assert is_intact(jar) == (content == whole)


def test_a_worker_rebuilds_what_was_damaged_since_it_was_made(jdk, tmp_path, monkeypatch):
    built = worker_classes(jdk)
    for folder in filter(lambda folder: folder.is_dir(), (built.worker.parent, built.archives)):
        shutil.copytree(folder, tmp_path / "worker" / folder.name)
    monkeypatch.setenv("BRANCHLIGHT_CACHE_DIR", str(tmp_path))
    classes = worker_classes(jdk)
    shared = bool(classes.sharing_options())
    with closing(Worker(classes, tmp_path)) as worker:
        for file in (classes.boot, classes.worker, *classes.archives.glob("*.jsa")):
            file.write_bytes(file.read_bytes()[:5000])
        assert worker.start() == 1
    assert is_intact(classes.boot)
    assert bool(classes.sharing_options()) == shared


def test_the_doctor_starts_the_workers(jdk, tmp_path, monkeypatch):
    write_files(tmp_path, {"branchlight.toml": "version = 1\nclasspath = []\n", "src/A.java": "class A {}"})
    healthy = run_checks(tmp_path, Job())[-1]
    assert (healthy.name, healthy.status) == ("Workers", "ok")

    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-XX:+UseG1GC")  # a worker names another collector
    failing = run_checks(tmp_path, Job())[-1]
    assert (failing.name, failing.status) == ("Workers", "error")
    assert "collector" in failing.detail
