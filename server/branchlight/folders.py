"""Where Branchlight keeps its own files. Never inside a project."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """Holds only what can be rebuilt."""
    return Path(os.environ.get("BRANCHLIGHT_CACHE_DIR") or platformdirs.user_cache_dir("branchlight"))


def config_folder() -> Path:
    return Path(os.environ.get("BRANCHLIGHT_CONFIG_DIR") or platformdirs.user_config_dir("branchlight"))
