"""Directories that are filled once and then shared by every checkout and run."""

import fcntl
import hashlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from .process import note


def cached(name: str, recipe: object, fill: Callable[[Path], None]) -> Path:
    """Return the directory for this recipe, calling fill() on it if nobody has yet."""
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "calltap"
    digest = hashlib.sha256(repr(recipe).encode()).hexdigest()[:8]
    entry = home / f"{name}-{digest}"
    if entry.exists():
        return entry

    home.mkdir(parents=True, exist_ok=True)
    with open(f"{entry}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not entry.exists():
            note(f"fetching {name} into {entry}")
            # The rename keeps an interrupted fetch from passing for a finished one.
            partial = Path(f"{entry}.partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            fill(partial)
            partial.rename(entry)
    return entry
