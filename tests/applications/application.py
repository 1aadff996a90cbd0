"""A Maven project made of the sources in some of this folder's packages, with tests generated for it."""

import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from tests.cli.conftest import Shell
from tests.support import dependency, pom, write_files

HERE = Path(__file__).parent


class Application:
    def __init__(
        self, root: Path, packages: Sequence[str], libraries: Sequence[str], evaluations: int
    ) -> None:
        self.root = root
        needed = "".join(dependency(library, "compile") for library in libraries)
        build = pom(mockito=True, libraries=["org.springframework:spring-test:6.2.18"])
        files: dict[str, str | bytes] = {
            "pom.xml": build.replace("<dependencies>", f"<dependencies>{needed}")
        }
        for source in (source for package in packages for source in (HERE / package).glob("*.java")):
            tree = "test" if source.stem.endswith(("Fixtures", "Test")) else "main"
            files[f"src/{tree}/java/{source.parent.name}/{source.name}"] = source.read_bytes()
        for data in (data for package in packages for data in (HERE / package).glob("*.json")):
            files[f"src/test/resources/{data.name}"] = data.read_bytes()
        write_files(root, files)
        targets = [f"src/main/java/{package}" for package in packages if package != "entities"]
        self.report = Shell(root).json("generate", *targets, "--evaluations", evaluations)

    def tests(self, name: str) -> str:
        """The code, without its comments and on one line."""
        text = next(self.root.glob(f"src/test/java/*/{name}Test.java")).read_text(encoding="utf-8")
        return " ".join(re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL).split())

    def maven(self, *options: str) -> subprocess.CompletedProcess[str]:
        command = [shutil.which("mvn") or "mvn", "-B", "test", *options]
        return subprocess.run(command, cwd=self.root, capture_output=True, text=True, check=False)
