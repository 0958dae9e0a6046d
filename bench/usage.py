"""What a running process has used so far."""

import ctypes
import os
import time
from pathlib import Path


def cpu_seconds(pid: int) -> float:
    # /proc counts in ticks, which are too coarse for a process that mostly sleeps.
    clock = ctypes.c_int()
    error = ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock))
    if error:
        raise OSError(error, os.strerror(error))
    return time.clock_gettime(clock.value)


def peak_resident_kib(pid: int) -> int:
    return _field(pid, "status", "VmHWM:")


def write_calls(pid: int) -> int:
    return _field(pid, "io", "syscw:")


def _field(pid: int, file: str, label: str) -> int:
    words = Path(f"/proc/{pid}/{file}").read_text().split()
    return int(words[words.index(label) + 1])
