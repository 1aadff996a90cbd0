"""Methods of the test class that are no tests."""

from branchlight.write.frameworks.registry import FRAMEWORKS
from branchlight.write.render.block import Block
from branchlight.write.render.layout import Line


def before_each(block: Block) -> list[Line]:
    framework = FRAMEWORKS[block.framework]
    annotation = Line(f"@{block.scope.class_name(framework.before_each)}")
    return method(block, [annotation], f"{framework.access}void setUp")


def method(block: Block, annotations: list[Line], title: str) -> list[Line]:
    body = [Line(line.code, line.depth + 1) for line in block.lines]
    return [*annotations, *block.head(title), *body, Line("}")]
