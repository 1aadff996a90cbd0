"""JUnit 5, and JUnit 6, which has the same API."""

from branchlight.candidate.types import JType
from branchlight.write.english.inputs import Declared
from branchlight.write.frameworks.framework import TestFramework
from branchlight.write.render.block import Block, Expression


def _temporary_folder(block: Block, type_: JType, name: str) -> Expression:
    annotation = block.scope.class_name("org.junit.jupiter.api.io.TempDir")
    block.parameters.append(f"@{annotation} {block.type(type_)} {name}")
    block.summary.append(Declared(name, "a temporary folder"))
    return Expression(name, type_)


FRAMEWORK = TestFramework(
    "org.junit.jupiter.api.Assertions",
    "org.junit.jupiter.api.function.Executable",
    "org.junit.jupiter.api.BeforeEach",
    _temporary_folder,
    access="",
    has_box_overloads=True,
    has_parameters=True,
)
