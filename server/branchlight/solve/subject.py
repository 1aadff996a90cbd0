"""The file being solved, with all that is known about it."""

from dataclasses import dataclass
from pathlib import Path

from branchlight.candidate.types import top_level_name
from branchlight.jvm.javac.catalog import Catalog
from branchlight.jvm.javac.compiler import Compiler
from branchlight.jvm.snapshot import Snapshot
from branchlight.project.modules import Module
from branchlight.source.structure import SourceFile


@dataclass(frozen=True, eq=False)
class Subject:
    """Its tests live in its own package, so they see all but its private members."""

    file: SourceFile
    snapshot: Snapshot
    catalog: Catalog
    compiler: Compiler


def source_of(binary_name: str, file: SourceFile, module: Module) -> Path | None:
    """The project's main source that declares the class. `file` may declare several top-level ones."""
    top = top_level_name(binary_name)
    if any(top_level_name(file.binary_name(method) or "") == top for method in file.methods):
        return file.path
    folders = (folder for each in (module, *module.dependencies) for folder in each.main_sources)
    paths = (folder.joinpath(*top.split(".")).with_suffix(".java") for folder in folders)
    return next(filter(Path.is_file, paths), None)
