"""Models of the JDK, one file for each library type. Importing a file lists its models."""

from branchlight.solve.symbolic.models import (
    arrays,
    boxes,
    builder,
    character,
    lists,
    maps,
    math,
    objects,
    optional,
    string,
)
from branchlight.solve.symbolic.models.registry import EXACT, MODELS

__all__ = [
    "EXACT",
    "MODELS",
    "arrays",
    "boxes",
    "builder",
    "character",
    "lists",
    "maps",
    "math",
    "objects",
    "optional",
    "string",
]
