"""Finds the JDK that runs the workers."""

import logging
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from branchlight.errors import UserError
from branchlight.project.settings import Settings

log = logging.getLogger(__name__)

OLDEST_MAJOR = 17

_SUFFIX = ".exe" if sys.platform == "win32" else ""
_HOMES = (".", "Contents/Home", "libexec/openjdk.jdk/Contents/Home", "lib/jvm")
"""macOS bundles, Homebrew and conda keep the real home further down."""
_USUAL_FOLDERS = (
    "/usr/lib/jvm",
    "/usr/java",
    "/Library/Java/JavaVirtualMachines",
    "~/Library/Java/JavaVirtualMachines",
    "~/.sdkman/candidates/java",
    "~/.jdks",
    "~/.gradle/jdks",
    "~/.asdf/installs/java",
    "~/.local/share/mise/installs/java",
    "/opt/homebrew/opt",
    "C:/Program Files/Java",
    "C:/Program Files/Eclipse Adoptium",
    "C:/Program Files/Microsoft",
    "C:/Program Files/Amazon Corretto",
    "C:/Program Files/Zulu",
)


@dataclass(frozen=True)
class Jdk:
    home: Path
    version: str
    major: int

    @property
    def java(self) -> Path:
        return self.home / "bin" / f"java{_SUFFIX}"

    @property
    def javac(self) -> Path:
        return self.home / "bin" / f"javac{_SUFFIX}"

    @staticmethod
    def at(folder: Path) -> "Jdk | None":
        """The Java installed in a folder, which may be too old, or a JRE. Runs nothing."""
        for home in (folder / inner for inner in _HOMES):
            try:
                release = (home / "release").read_text(encoding="utf-8", errors="replace")
            except OSError:
                continue
            if found := re.search(r'^JAVA_VERSION="((?:1\.)?(\d+)[^"]*)"', release, re.MULTILINE):
                jdk = Jdk(home.resolve(), found[1], int(found[2]))
                if jdk.java.is_file():
                    return jdk
        return None


def find_jdk(settings: Settings) -> Jdk:
    """The setting if there is one; else the first fit of JAVA_HOME, PATH and the usual install folders."""
    if settings.jdk_home:
        home = settings.jdk_home.expanduser()
        jdk = Jdk.at(home)
        if jdk is None or _defect(jdk):
            raise UserError(
                f"The setting jdkHome is {home}, which {_defect(jdk)}.",
                f"Point it at a JDK, version {OLDEST_MAJOR} or later, or remove it.",
            )
        return jdk
    rejected = []
    for origin, home in _candidates():
        jdk = Jdk.at(home)
        if jdk and not _defect(jdk):
            log.info("Using JDK %s from %s: %s", jdk.version, origin, jdk.home)
            return jdk
        rejected.append(f"{home} (from {origin}) {_defect(jdk)}")
    raise UserError(
        f"No usable JDK was found: {rejected[0]}." if rejected else "No JDK was found.",
        f"Install a JDK, version {OLDEST_MAJOR} or later, and set JAVA_HOME (or the setting jdkHome) to it. "
        "Your project can stay at an older language level.",
    )


def installed_jdks() -> list[Jdk]:
    """What the usual install folders hold, newest first."""
    homes = (home for folder in _USUAL_FOLDERS for home in Path(folder).expanduser().glob("*"))
    found = {jdk for home in homes if (jdk := Jdk.at(home))}
    return sorted(found, key=lambda jdk: ([int(n) for n in re.findall(r"\d+", jdk.version)], jdk.home))[::-1]


def _defect(jdk: Jdk | None) -> str:
    if jdk is None:
        return "holds no Java installation"
    if jdk.major < OLDEST_MAJOR:
        return f"is Java {jdk.major}, too old"
    return "" if jdk.javac.is_file() else "is only a JRE, with no javac"


def _candidates() -> Iterator[tuple[str, Path]]:
    if home := os.environ.get("JAVA_HOME", "").strip().strip('"'):
        yield "JAVA_HOME", Path(home)
    for program in ("javac", "java"):
        if found := shutil.which(program):
            folder = Path(found).resolve().parent.parent
            yield "PATH", folder if Jdk.at(folder) else _home_behind_shim(Path(found)) or folder
    for jdk in installed_jdks():
        yield "the usual install folders", jdk.home


def _home_behind_shim(program: Path) -> Path | None:
    """macOS, asdf, jenv and Oracle's Windows installer put a stand-in on PATH, so ask it."""
    try:
        done = subprocess.run(
            [str(program.with_stem("java")), "-XshowSettings:properties", "-version"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=30,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    found = re.search(r"^\s*java\.home = (.+)$", done.stderr, re.MULTILINE)
    return Path(found[1].strip()) if found else None
