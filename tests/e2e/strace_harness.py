"""Runs `calltap strace`, and masks what differs from run to run."""
import re
import subprocess
from typing import Any

from harness import CALLTAP, Argument, Tracer, run

STRACE = [CALLTAP, "strace"]
PID = re.compile(r"^(\d+) +|\[pid +(\d+)\]|(?:(?<=Process )|(?<=pid )|(?<=pid=)|(?<= to ))(\d+)",
                 re.M)


def strace(tracer: Tracer, *arguments: Argument, status: int = 0,
           **options: Any) -> "subprocess.CompletedProcess[str]":
    done = run([*STRACE, *arguments], cwd=tracer.directory, **options)
    assert done.returncode == status, done.stderr
    return done


def masked(trace: str) -> list[str]:
    """Pids become A, B and so on, as they first appear. Addresses, details and padding go."""
    letters: dict[str, str] = {}

    def name(found: re.Match[str]) -> str:
        letter = letters.setdefault(found[found.lastindex or 0], chr(ord("A") + len(letters)))
        return f"{letter} " if found[1] else f"[pid {letter}]" if found[2] else letter

    trace = re.sub(r"0x[0-9a-f]{8,}( /\* \d+ vars \*/)?", "ADDRESS", trace)
    trace = re.sub(r" \{si_signo.*\}", "", trace)
    return re.sub(r"\) +=", ") =", PID.sub(name, trace)).splitlines()


def lines_of(tracer: Tracer, *arguments: Argument, **options: Any) -> list[str]:
    return masked(strace(tracer, *arguments, **options).stderr)
