"""mypy does not check that a table has a row for each name of a `Literal`."""

from typing import get_args

import pytest

from branchlight.project import conventions, doctor, libraries
from branchlight.project.modules import Framework
from branchlight.write.frameworks import registry, styles

TABLES = {
    "objects": (registry.FRAMEWORKS, Framework),
    "annotations": (libraries.TEST_ANNOTATIONS, Framework),
    "imports": (conventions._FRAMEWORK_IMPORTS, Framework),
    "names": (doctor._FRAMEWORK_NAMES, Framework),
    "assertions": (styles._STYLES, conventions.Style),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_table_has_every_framework_or_style(name):
    table, keys = TABLES[name]
    assert set(table) == set(get_args(keys))
