"""Timing a command under each tool, as a whole process."""

import shlex
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median

from .process import run
from .report import Loss, loss_cell, memory_cell, print_table, ratio_cell
from .settings import Settings
from .tools import CALLTAP, EMPTY_HOOKS, PERF_RECORD, Tool

# Attaching a hook waits for the last one's removal, which would tax whichever tool runs next.
REST_SECONDS = 0.3


@dataclass(frozen=True)
class Workload:
    title: str
    command: Sequence[str]
    counted_calls: Sequence[str]
    only: str | None = None
    slow_tools: Sequence[str] = ()
    smaller_command: Sequence[str] = ()  # for the slow tools
    rest_seconds: float = REST_SECONDS  # before each run
    back_to_back: bool = False  # whether an untimed run of the same tool comes just before


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_kib: int
    loss: Loss


def compare(settings: Settings, workload: Workload) -> None:
    slow = [tool.name for tool in settings.tools if tool.name in workload.slow_tools]
    smaller = replace(workload, command=workload.smaller_command)
    made = _calls_made(settings, workload)
    made_by_smaller = _calls_made(settings, smaller) if slow else made

    def measure(tool: Tool) -> Timing:
        if tool.name not in slow:
            return _time(settings, tool, workload, made)
        timing = _time(settings, tool, smaller, made_by_smaller)
        # Start-up does not grow with the count, so it is measured apart and left unscaled.
        time.sleep(workload.rest_seconds)
        start_up, _ = run_timed(settings, tool.launch(["true"], settings.trace))
        tracing = max(timing.seconds - start_up, 0) * made / made_by_smaller
        return replace(timing, seconds=start_up + tracing)

    # perf trace record cannot select calls by name.
    _print(workload, settings.interleave(measure, [PERF_RECORD] if workload.only else []), slow)


def _calls_made(settings: Settings, workload: Workload) -> int:
    """Count in the kernel, where nothing can be dropped. This also warms the caches."""
    events = ",".join(f"syscalls:sys_enter_{call}" for call in workload.counted_calls)
    counts = settings.workspace / "counts"
    run(settings.perf, "stat", "-x,", "-e", events, "-o", str(counts), "--", *workload.command)
    lines = counts.read_text().splitlines()
    return sum(int(line.split(",")[0]) for line in lines if "syscalls:" in line)


def _time(settings: Settings, tool: Tool, workload: Workload, made: int) -> Timing:
    command = tool.launch(workload.command, settings.trace, workload.only)
    time.sleep(workload.rest_seconds)
    if workload.back_to_back:
        run_timed(settings, command)
    seconds, peak_kib = run_timed(settings, command)
    shown = tool.count_calls(settings.trace, workload.counted_calls)
    return Timing(seconds, peak_kib, Loss(made, shown))


def run_timed(settings: Settings, command: Sequence[str]) -> tuple[float, int]:
    """Return the seconds taken and the peak resident size in KiB."""
    settings.trace.unlink(missing_ok=True)
    peak = settings.workspace / "peak"
    start = time.perf_counter()
    # Our own child's peak would include this interpreter, which it is until it execs.
    run("/usr/bin/time", "-f", "%M", "-o", str(peak), *command)
    return time.perf_counter() - start, int(peak.read_text())


def _print(workload: Workload, timings: dict[str, list[Timing]], slow: Sequence[str]) -> None:
    seconds = {name: [timing.seconds for timing in runs] for name, runs in timings.items()}
    medians = {name: median(values) for name, values in seconds.items()}
    header = ("tool", "median s", "range s", "/ empty hooks", "/ calltap", "peak RSS", "calls lost")
    rows = [
        (
            f"{name} (scaled)" if name in slow else name,
            f"{medians[name]:.3f}",
            f"{min(seconds[name]):.3f} to {max(seconds[name]):.3f}",
            ratio_cell(medians[name], medians.get(EMPTY_HOOKS)),
            ratio_cell(medians[name], medians.get(CALLTAP)),
            memory_cell(max(timing.peak_kib for timing in runs)),
            loss_cell([timing.loss for timing in runs]),
        )
        for name, runs in timings.items()
    ]
    print_table(workload.title, header, rows)
    print(f"\nLosses are of {', '.join(workload.counted_calls)}, over all runs.")
    if slow:
        print(f"Scaled: ran `{shlex.join(workload.smaller_command)}`;")
        print("the time beyond start-up is multiplied by the ratio of calls made.")
