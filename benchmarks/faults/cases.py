"""The fault set, and its two versions as sources."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path

HALVES = ("tuning", "held_out")
ORACLES = ("observed", "documented")
"""Each is a package of the project. In the first, the classes have lost their documentation."""

_JAVADOC = re.compile(r"^ */\*\*.*?\*/\n", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Case:
    name: str
    kind: str
    correct: str
    faulty: str
    """The two texts of the class."""
    witness: str

    def source(self, oracle: str, faulty: bool) -> str:
        text = (self.faulty if faulty else self.correct).replace("package faults;", f"package {oracle};")
        return _JAVADOC.sub("", text) if oracle == "observed" else text


def cases(half: str) -> list[Case]:
    folder = Path(__file__).with_name(half)
    with (folder / "faults.tsv").open(encoding="utf-8", newline="") as table:
        rows = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
    found = []
    for row in rows:
        text = (folder / f"{row['class']}.java").read_text(encoding="utf-8")
        assert text.count(row["correct"]) == 1, row["class"]
        faulty = text.replace(row["correct"], row["faulty"])
        found.append(Case(row["class"], row["kind"], text, faulty, row["witness"]))
    return found


def write_sources(folder: Path, chosen: list[Case], faulty: bool) -> list[Path]:
    paths = []
    for oracle in ORACLES:
        (folder / oracle).mkdir(parents=True, exist_ok=True)
        for case in chosen:
            paths.append(folder / oracle / f"{case.name}.java")
            paths[-1].write_text(case.source(oracle, faulty), encoding="utf-8")
    return paths


def witness_program(chosen: list[Case]) -> str:
    """Prints a line for each case: what its witness gives or throws."""
    calls = "\n".join(f"        show(() -> {case.witness});" for case in chosen)
    return f"""package documented;

public class Witnesses {{
    public static void main(String[] arguments) {{
{calls}
    }}

    static void show(java.util.function.Supplier<Object> witness) {{
        try {{
            System.out.println(witness.get());
        }} catch (RuntimeException e) {{
            System.out.println(e.getClass());
        }}
    }}
}}
"""
