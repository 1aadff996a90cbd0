"""Plain helpers for tests. Fixtures are in conftest.py."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NoReturn

import pytest

REPOSITORY = Path(__file__).resolve().parent.parent
TOOLS = REPOSITORY / ".tools"
SCALE = int(os.environ.get("BRANCHLIGHT_TEST_SCALE", "1"))
"""Multiplies the number of random cases."""
SEED = int(os.environ.get("BRANCHLIGHT_TEST_SEED", "0"))

JUNIT4 = "junit:junit:4.13.2"
JUNIT5 = "org.junit.jupiter:junit-jupiter:5.14.5"
MOCKITO = "org.mockito:mockito-core:5.20.0"
_FRAMEWORKS = {"junit4": [JUNIT4], "junit5": [JUNIT5], "testng": ["org.testng:testng:7.10.2"], None: []}


def missing(tool: str) -> NoReturn:
    """Skips on a developer's machine. Fails in CI, where a skip would hide a broken installation."""
    message = f"{tool} is not installed; `make tools` installs it."
    if os.environ.get("CI"):
        pytest.fail(message)
    pytest.skip(message)


def write_files(root: Path, files: Mapping[str, str | bytes]) -> None:
    """Text is written as UTF-8, with its line ends as they are."""
    root.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)


def dependency(coordinates: str, scope: str = "test") -> str:
    group, artifact, version = coordinates.split(":")
    return (
        f"<dependency><groupId>{group}</groupId><artifactId>{artifact}</artifactId>"
        f"<version>{version}</version><scope>{scope}</scope></dependency>"
    )


def pom(
    framework: str | None = "junit5", mockito: bool = False, release: int = 17, libraries: Sequence[str] = ()
) -> str:
    """A pom.xml under which `mvn test` works. `libraries` are group:artifact:version, in test scope."""
    wanted = [*_FRAMEWORKS[framework], *([MOCKITO] if mockito else []), *libraries]
    return f"""<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>subject</artifactId>
  <version>1</version>
  <properties>
    <maven.compiler.release>{release}</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>
  <dependencies>{"".join(map(dependency, wanted))}</dependencies>
  <build>
    <plugins>
      <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
      <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.14.1</version></plugin>
      <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.4</version></plugin>
    </plugins>
  </build>
</project>
"""
