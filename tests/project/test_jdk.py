from pathlib import Path

import pytest

from branchlight.errors import UserError
from branchlight.project import jdk as jdk_module
from branchlight.project.jdk import Jdk, find_jdk
from branchlight.project.settings import Settings
from tests.support import write_files


def install(home: Path, version: str, programs=("java", "javac")) -> Path:
    write_files(home, {"release": f'IMPLEMENTOR="x"\r\nJAVA_VERSION="{version}"\r\n'})
    write_files(home / "bin", dict.fromkeys(programs, ""))
    return home


@pytest.fixture
def bare_machine(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "path"))
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setattr(jdk_module, "_USUAL_FOLDERS", (str(tmp_path / "usual"),))
    return tmp_path


@pytest.mark.parametrize(
    ("inner", "version", "major"),
    [(".", "1.8.0_402", 8), (".", "21", 21), ("Contents/Home", "17.0.9", 17), ("lib/jvm", "26-ea", 26)],
)
def test_layouts_and_versions(tmp_path, inner, version, major):
    home = install(tmp_path / inner, version)
    assert Jdk.at(tmp_path) == Jdk(home.resolve(), version, major)


@pytest.mark.parametrize(
    ("version", "programs", "cause"),
    [
        ("11.0.2", ("java", "javac"), "is Java 11, too old"),
        ("21.0.1", ("java",), "is only a JRE"),
        ("21.0.1", (), "holds no Java installation"),
    ],
)
def test_an_unfit_java_is_named(bare_machine, monkeypatch, version, programs, cause):
    home = install(bare_machine / "java", version, programs)
    with pytest.raises(UserError, match=f"jdkHome is .*{cause}"):
        find_jdk(Settings(jdk_home=home))
    monkeypatch.setenv("JAVA_HOME", str(home))
    with pytest.raises(UserError, match=f"from JAVA_HOME.*{cause}"):
        find_jdk(Settings())


def test_no_java(bare_machine):
    with pytest.raises(UserError, match=r"No JDK was found\. Install"):
        find_jdk(Settings())


def test_an_old_java_home_gives_way_to_the_newest_installed(bare_machine, monkeypatch):
    monkeypatch.setenv("JAVA_HOME", str(install(bare_machine / "old", "1.8.0")))
    for version in ("21.0.9", "21.0.10", "17.0.20"):
        install(bare_machine / "usual" / version, version)
    assert find_jdk(Settings()).version == "21.0.10"


def test_a_shim_on_the_path_leads_to_its_jdk(jdk, bare_machine):
    write_files(bare_machine, {"path/java": f'#!/bin/sh\nexec "{jdk.java}" "$@"\n'})
    (bare_machine / "path/java").chmod(0o755)
    assert find_jdk(Settings()) == jdk
