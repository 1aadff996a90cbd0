"""A module's classes at one moment."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from branchlight.errors import UserError
from branchlight.jvm.probes import ProbeMap
from branchlight.project.jdk import Jdk
from branchlight.project.model import Module
from branchlight.source.model import SourceFile


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Its folders neither change nor vanish while this object lives.

    `Build.update` gives the same object again for as long as nothing changes.
    """

    module: Module
    jdk: Jdk
    files: Mapping[Path, SourceFile]
    """The probed files."""
    probes: ProbeMap
    classes: tuple[Path, ...]
    """Folders of plain classes with their resources: the module's, then its siblings'. No test is here."""
    probed_classes: tuple[Path, ...]
    """The same, after a folder of the probed classes."""
    libraries: tuple[Path, ...]
    """The jars of the test scope."""
    javac_arguments: Mapping[str, Any]
    """What `Javac.java` needs, besides `sources`, to analyse a file or to compile a test."""
    problems: tuple[UserError, ...] = ()
    """What was left out, and why."""
    holds: tuple[object, ...] = field(default=(), repr=False)
    """Keeps the folders from being cleaned up."""
