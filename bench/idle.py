"""The share of a CPU that each tool takes to trace a command that does nothing."""

import time
from dataclasses import dataclass
from statistics import median

from .process import started
from .report import memory_cell, print_table
from .settings import SETTLE_SECONDS, Settings
from .tools import UNTRACED, Tool
from .usage import cpu_seconds, peak_resident_kib

WATCHED_SECONDS = 5


@dataclass(frozen=True)
class Idling:
    cpu_share: float
    peak_kib: int


def compare(settings: Settings) -> None:
    seconds = settings.scaled(WATCHED_SECONDS)
    results = settings.interleave(lambda tool: _watch(settings, tool, seconds), [UNTRACED])
    rows = [
        (
            name,
            f"{median(run.cpu_share for run in runs):.3%}",
            memory_cell(max(run.peak_kib for run in runs)),
        )
        for name, runs in results.items()
    ]
    title = f"sleep, watched for {seconds} s after start-up"
    print_table(title, ("tool", "median share of a CPU", "peak RSS"), rows)


def _watch(settings: Settings, tool: Tool, seconds: int) -> Idling:
    sleep = ["sleep", str(SETTLE_SECONDS + seconds + 1)]
    with started(tool.launch(sleep, settings.trace)) as tracer:
        time.sleep(SETTLE_SECONDS)
        pid = tracer.process.pid
        before = cpu_seconds(pid)
        time.sleep(seconds)
        tracer.require_running()
        idling = Idling((cpu_seconds(pid) - before) / seconds, peak_resident_kib(pid))
        tracer.finish()
    return idling
