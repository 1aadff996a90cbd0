"""Each module here adds one feature to the server, as its `FEATURE`."""

import importlib
import pkgutil

from branchlight.lsp.feature import Feature


def load_features() -> list[Feature]:
    """In the order of their names, which is the order of their actions and lenses."""
    names = sorted(module.name for module in pkgutil.iter_modules(__path__))
    return [importlib.import_module(f"{__name__}.{name}").FEATURE for name in names]
