"""The contestants: how to start each one, and how to find the calls in its output."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .process import run

UNTRACED = "untraced"
EMPTY_HOOKS = "empty-hooks"
CALLTAP = "calltap"
CALLTAP_JSON = "calltap-json"
CALLTAP_STRACE = "calltap-strace"
CALLTAP_RECORD = "calltap-record"
PERF_TRACE = "perf-trace"
PERF_RECORD = "perf-record"
STRACE = "strace"
TOOL_NAMES = (UNTRACED, EMPTY_HOOKS, CALLTAP, CALLTAP_JSON, CALLTAP_STRACE, CALLTAP_RECORD,
              PERF_TRACE, PERF_RECORD, STRACE)

# Each matches the line on which a call begins, so one that is printed in two parts counts once.
TEXT_CALL = r"[^)]*\): [^ ]+/\d+ (?:CALLS)\("
JSON_CALL = r'\{"type":"syscall".*?"name":"(?:CALLS)"'
STRACE_CALL = r"\d+ +(?:CALLS)\("


@dataclass(frozen=True)
class Baseline:
    """A way to run the workload that yields no trace."""

    name: str
    prefix: tuple[str, ...] = ()

    def launch(self, command: Sequence[str], trace: Path, only: str | None = None) -> list[str]:
        return [*self.prefix, *command]

    def attach(self, pid: int, trace: Path) -> list[str]:
        # Hooks slow every process alike, so they only have to stay in place.
        return [*self.prefix, "sleep", "infinity"]

    def count_calls(self, trace: Path, calls: Sequence[str]) -> None:
        return None


@dataclass(frozen=True)
class Tracer:
    name: str
    prefix: tuple[str, ...]
    call_pattern: str
    selection_options: tuple[str, ...] = ("-e",)
    replay_prefix: tuple[str, ...] = ()  # for a trace that is not text

    def launch(self, command: Sequence[str], trace: Path, only: str | None = None) -> list[str]:
        selection = [*self.selection_options, only] if only else []
        return [*self.prefix, *selection, "-o", str(trace), "--", *command]

    def attach(self, pid: int, trace: Path) -> list[str]:
        return [*self.prefix, "-p", str(pid), "-o", str(trace)]

    def count_calls(self, trace: Path, calls: Sequence[str]) -> int:
        if self.replay_prefix:
            text = trace.with_suffix(".replayed")
            run(*self.replay_prefix, "-i", str(trace), "-o", str(text))
            text.replace(trace)
        pattern = re.compile(self.call_pattern.replace("CALLS", "|".join(calls)).encode())
        with open(trace, "rb") as lines:
            return sum(1 for line in lines if pattern.match(line))


Tool = Baseline | Tracer


def all_tools(empty_hooks: str, calltap: str, perf: str, strace: str) -> list[Tool]:
    return [
        Baseline(UNTRACED),
        Baseline(EMPTY_HOOKS, (empty_hooks,)),
        Tracer(CALLTAP, (calltap,), TEXT_CALL),
        Tracer(CALLTAP_JSON, (calltap, "--format", "json"), JSON_CALL),
        Tracer(CALLTAP_STRACE, (calltap, "strace", "-f"), STRACE_CALL),
        Tracer(CALLTAP_RECORD, (calltap, "record"), TEXT_CALL, replay_prefix=(calltap,)),
        Tracer(PERF_TRACE, (perf, "trace"), TEXT_CALL),
        Tracer(PERF_RECORD, (perf, "trace", "record"), TEXT_CALL, replay_prefix=(perf, "trace")),
        # With a selection, seccomp spares strace the stops at all other calls.
        Tracer(STRACE, (strace, "-f"), STRACE_CALL, selection_options=("--seccomp-bpf", "-e")),
    ]
