"""What the tracers need around them, without changing the system."""

import ctypes
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .process import BenchError, run

CLONE_NEWNS = 0x20000
TRACEFS = "/sys/kernel/tracing"


@contextmanager
def private_workspace() -> Iterator[Path]:
    """Give perf a tracefs that only our children see, and yield a directory in memory."""
    if ctypes.CDLL(None, use_errno=True).unshare(CLONE_NEWNS) != 0:
        reason = os.strerror(ctypes.get_errno())
        raise BenchError(f"cannot make a mount namespace: {reason} (try: sudo bench/run)")
    run("mount", "--make-rprivate", "/")
    if not os.path.ismount(TRACEFS):
        run("mount", "-t", "tracefs", "tracefs", TRACEFS)
    with tempfile.TemporaryDirectory(prefix="calltap-bench-") as directory:
        run("mount", "-t", "tmpfs", "-o", "mode=700", "tmpfs", directory)
        # perf reads its settings from the home directory, and caches binaries there.
        os.environ["HOME"] = directory
        try:
            yield Path(directory)
        finally:
            run("umount", "--lazy", directory)
