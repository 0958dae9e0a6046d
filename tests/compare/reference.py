"""Finds the strace to compare with."""
import os
import subprocess
from pathlib import Path

VERSION = "7.2"


def fetch_strace() -> Path:
    """conda-forge's build, which is installed in calltap's cache on first use."""
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    prefix = cache / "calltap" / f"strace-{VERSION}"
    if not (prefix / "bin/strace").exists():
        subprocess.run(["micromamba", "create", "--yes", "--quiet", "--prefix", prefix,
                        "--override-channels", "--channel", "conda-forge", f"strace={VERSION}"],
                       check=True)
    return prefix / "bin/strace"
