"""The workloads, by name."""

from collections.abc import Callable

from . import idle, redis, timed
from .settings import SETTLE_SECONDS, Settings
from .timed import Workload
from .tools import PERF_TRACE, STRACE

DD_BYTES = 500_000
THREADS = 64
THREADED_WRITES = 1_000_000
SLOW_TOOL_DIVISOR = 20


def _dd_command(count: int) -> list[str]:
    return ["dd", "if=/dev/zero", "of=/dev/null", "bs=1", f"count={count}"]


def dd(settings: Settings) -> None:
    command = _dd_command(settings.scaled(DD_BYTES))
    timed.compare(settings, Workload(
        " ".join(command), command, ("read", "write"),
        slow_tools=(PERF_TRACE, STRACE),
        smaller_command=_dd_command(settings.scaled(DD_BYTES / SLOW_TOOL_DIVISOR)),
    ))


def dd_openat(settings: Settings) -> None:
    command = _dd_command(settings.scaled(DD_BYTES))
    title = f"{' '.join(command)}, tracing only openat"
    timed.compare(settings, Workload(title, command, ("openat",), only="openat"))


def threads(settings: Settings) -> None:
    program = [str(settings.build / "bench/threaded_writes"), str(THREADS)]
    each = THREADED_WRITES / THREADS
    timed.compare(settings, Workload(
        f"{THREADS} threads, {settings.scaled(each):,} writes each",
        [*program, str(settings.scaled(each))], ("write",),
        slow_tools=(STRACE,),
        smaller_command=[*program, str(settings.scaled(each / SLOW_TOOL_DIVISOR))],
    ))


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
    "threads": threads,
    "du": du,
    "true": true_back_to_back,
    "true-after-idling": true_after_idling,
    "idle": idle.compare,
    "redis": redis.compare,
}
