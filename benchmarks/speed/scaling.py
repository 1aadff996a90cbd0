"""Ten times the files, or the lines in a file. Both need made-up code, to differ in size alone."""

import secrets
import shutil
import time
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

from benchmarks import maven
from benchmarks.speed.client import Client
from benchmarks.speed.result import Result, shown
from benchmarks.speed.subject import Subject

_METHOD = """    static int rate{n}(int age, int zone) {{
        if (age < {n} || zone == 0) {{
            return 0;
        }}
        for (int step = 0; step < zone; step++) {{
            age += step;
        }}
        return age > 65 ? 1 : 2;
    }}

"""
_METHOD_LINES = _METHOD.count("\n")
_MOST = 10


def scale(subject: Subject, quick: bool) -> Result:
    root = subject.folder / "scale"
    files, lines = (10, 50) if quick else (100, 1000)
    sizes = {
        "files": [(f"{count:,} files", _project(count, 50)) for count in (files, 10 * files)],
        "lines": [(f"{count:,} lines", _project(1, count)) for count in (lines, 10 * lines)],
    }
    ratios, details = {}, []
    for kind, pair in sizes.items():
        costs = [_cost(root, sources) for _, sources in pair]
        ratios[kind] = [large / small for small, large in zip(*costs, strict=True)]
        for (name, _), (seconds, server, everything) in zip(pair, costs, strict=True):
            details.append(
                f"{name}: {shown(seconds)}, server {server:.0f} MB, with workers {everything:.0f} MB."
            )
    return Result(
        "Ten times the files, or the lines in a file",
        "; ".join(
            f"{kind}: {time:.1f} times the time, {max(memory):.1f} times the memory"
            for kind, (time, *memory) in ratios.items()
        ),
        "a tenth of the size",
        f"at most {_MOST} times",
        all(ratio <= _MOST for each in ratios.values() for ratio in each),
        " ".join(details),
    )


def _project(files: int, lines: int, prefix: str = "Fare") -> dict[str, str]:
    """Every tenth class has tests, one for every other method."""
    numbers = range(lines // _METHOD_LINES)
    salt = f"// {secrets.token_hex(4)}\n"  # nothing may come from the cache
    sources = {}
    for name in (f"{prefix}{number}" for number in range(files)):
        methods = "".join(_METHOD.format(n=n) for n in numbers)
        sources[f"src/main/java/{name}.java"] = f"{salt}class {name} {{\n{methods}}}\n"
        if name.endswith("0"):
            tests = "".join(f"    @Test void rate{n}() {{ {name}.rate{n}(70, 2); }}\n" for n in numbers[::2])
            header = f"{salt}import org.junit.jupiter.api.Test;\n"
            sources[f"src/test/java/{name}Test.java"] = f"{header}class {name}Test {{\n{tests}}}\n"
    return sources


def _cost(root: Path, sources: Mapping[str, str]) -> tuple[float, float, float]:
    """From opening a file to its gutter, with nothing compiled. The JVMs have started, on one small class."""
    shutil.rmtree(root / "src", ignore_errors=True)
    write_sources(root, _project(1, _METHOD_LINES, "Warm"))
    maven.write_pom(root, [], [maven.JUNIT5])
    warm, path = root / "src/main/java/Warm0.java", root / "src/main/java/Fare0.java"
    with closing(Client(root, {"testTimeoutSeconds": 120})) as client:
        client.open(warm)
        client.measured(warm)
        client.quiet()
        write_sources(root, sources)
        started = time.perf_counter()
        client.open(path)
        client.measured(path)
        return time.perf_counter() - started, *client.megabytes()


def write_sources(root: Path, sources: Mapping[str, str]) -> None:
    for name, text in sources.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
