"""The workloads, by name."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from . import features, idle, redis, timed
from .features import DD_BYTES, dd_command
from .settings import SETTLE_SECONDS, Settings
from .timed import Workload
from .tools import PERF_TRACE, STRACE

THREADED_WRITES = 1_000_000
SLOW_TOOL_DIVISOR = 20


def dd(settings: Settings) -> None:
    command = dd_command(settings.scaled(DD_BYTES))
    timed.compare(settings, Workload(
        " ".join(command), command, ("read", "write"),
        slow_tools=(PERF_TRACE, STRACE),
        smaller_command=dd_command(settings.scaled(DD_BYTES / SLOW_TOOL_DIVISOR)),
    ))


def dd_openat(settings: Settings) -> None:
    command = dd_command(settings.scaled(DD_BYTES))
    title = f"{' '.join(command)}, tracing only openat"
    timed.compare(settings, Workload(title, command, ("openat",), only="openat"))


def large_buffers(settings: Settings) -> None:
    command = dd_command(settings.scaled(100_000), "64K")
    timed.compare(settings, Workload(
        " ".join(command), command, ("read", "write"),
        slow_tools=(PERF_TRACE, STRACE),
        smaller_command=dd_command(settings.scaled(100_000 / SLOW_TOOL_DIVISOR), "64K"),
    ))


def threads(count: int, settings: Settings) -> None:
    program = [str(settings.build / "bench/threaded_writes"), str(count)]
    each = THREADED_WRITES / count
    timed.compare(settings, Workload(
        f"{count} threads, {settings.scaled(each):,} writes each",
        [*program, str(settings.scaled(each))], ("write",),
        slow_tools=(STRACE,),
        smaller_command=[*program, str(settings.scaled(each / SLOW_TOOL_DIVISOR))],
    ))


def fork_storm(settings: Settings) -> None:
    count = settings.scaled(2000)
    command = ["sh", "-c", f"seq {count} | xargs -n 1 -P 4 true"]
    timed.compare(settings, Workload(f"{count:,} short processes", command, ("mmap", "openat")))


def compile_in_parallel(settings: Settings) -> None:
    source = Path(__file__).resolve().parents[1] / "src"
    script = (f"ls {source}/abi/[a-z]*.c {source}/decode/*.c {source}/event/*.c | grep -v builtin |"
              f" xargs -n 1 -P 4 gcc -O1 -D_GNU_SOURCE -I {source} -S -o /dev/null")
    timed.compare(settings, Workload("gcc on part of calltap, four at a time",
                                     ["sh", "-c", script], ("openat", "read", "readlink")))


def du(settings: Settings) -> None:
    timed.compare(settings, Workload(
        "du -s /usr", ["du", "-s", "/usr"],
        ("newfstatat", "getdents64", "openat", "fcntl", "close"),
        slow_tools=(PERF_TRACE, STRACE),
        smaller_command=["du", "-s", "/usr/include"],
    ))


def true_back_to_back(settings: Settings) -> None:
    workload = Workload("true, back to back", ["true"], ("mmap",), back_to_back=True)
    timed.compare(settings, workload)


def true_after_idling(settings: Settings) -> None:
    workload = Workload("true, after idling", ["true"], ("mmap",), rest_seconds=SETTLE_SECONDS)
    timed.compare(settings, workload)


WORKLOADS: dict[str, Callable[[Settings], None]] = {
    "dd": dd,
    "dd-openat": dd_openat,
    "buffers": large_buffers,
    "threads": partial(threads, 64),
    "threads-256": partial(threads, 256),
    "forks": fork_storm,
    "compile": compile_in_parallel,
    "du": du,
    "true": true_back_to_back,
    "true-after-idling": true_after_idling,
    "idle": idle.compare,
    "redis": redis.compare,
    "options": features.options,
    "bystander": features.bystander,
    "replay": features.replay,
    "probe": features.probe,
    "start-up": features.start_up,
}
