"""Which gates a module's build has, and how to start that build again."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from branchlight.project.jdk import Jdk

_STRICTNESS = re.compile(
    r"-Werror(:.+)?|-Xlint(:.+)?|-nowarn|-deprecation|-Xplugin:ErrorProne\b.*|-XDcompilePolicy=.+"
    r"|-XDaddTypeAnnotationsToSymbol=.+",
    re.DOTALL,
)


@dataclass(frozen=True)
class Launch:
    """How the build was started when it was read."""

    command: tuple[str, ...]
    root: Path
    jdk: Jdk
    build_digest: str
    """Of the build files. A build that is still running from before an edit of theirs is not asked again."""
    maven_home: Path | None = None
    """None for Gradle."""


@dataclass(frozen=True)
class Gate:
    name: str
    """For people."""
    kind: str
    """For ServeGates.java and serve.gradle."""
    target: str
    """A Maven goal, or the path of a Gradle task."""


@dataclass(frozen=True)
class Gates:
    formatters: tuple[Gate, ...] = ()
    checkstyles: tuple[Gate, ...] = ()
    javac_arguments: tuple[str, ...] = ()
    """Those with which the build's compiler refuses tests that are valid Java."""
    launch: Launch | None = None


def strict_arguments(arguments: Iterable[str]) -> tuple[str, ...]:
    """Empty unless a warning or Error Prone can stop the build."""
    kept = tuple(" ".join(each.split()) for each in arguments if _STRICTNESS.fullmatch(each))
    return kept if any(each.startswith(("-Werror", "-Xplugin")) for each in kept) else ()
