"""Nothing is lost, or what is lost is counted."""
import json
import os
import signal
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import pytest

from harness import (CALLTAP, GUEST, PATIENCE, Argument, Tracer, kernel_objects, marks, program,
                     read_line, status_field, still_loaded, wait_until)

LOAD = program("load")
THREADS = 64
CALLS_EACH = 1000 if GUEST else 5_000_000 // THREADS
WITHOUT_PRIORITY = ["setpriv", "--bounding-set=-sys_nice", "--inh-caps=-sys_nice"]


class StalledTrace:
    """A trace into a pipe that nothing reads until tally() is called."""

    def __init__(self, tracer: Tracer, *arguments: Argument, prefix: Sequence[str] = ()) -> None:
        self.tracer = tracer
        self.pipe, write_end = os.pipe()
        self.calltap = tracer.spawn(*prefix, CALLTAP, "-o", f"/dev/fd/{write_end}", *arguments,
                                    pass_fds=[write_end])
        os.close(write_end)

    def tally(self) -> dict[str, int]:
        reader = self.tracer.spawn(program("tally"), stdin=self.pipe)
        os.close(self.pipe)
        self.result = self.tracer.finish(self.calltap)
        counts: dict[str, int] = json.loads(reader.communicate(timeout=PATIENCE)[0])
        return counts


def whole(calls: int) -> dict[str, int]:
    return {"printed": calls, "lost": 0, "gaps": 0, "repeats": 0}


def thread_states(pid: int) -> set[str]:
    states = set()
    for task in Path(f"/proc/{pid}/task").iterdir():
        with suppress(FileNotFoundError, ProcessLookupError):
            states.add(status_field(int(task.name), "State"))
    return states


def wait_until_held(trace: StalledTrace) -> int:
    pid = int(read_line(trace.calltap))
    wait_until(lambda: thread_states(pid) == {"t", "S"}, "every busy thread is held")
    return pid


@pytest.mark.parametrize("prefix, options", [
    ([], []),
    (WITHOUT_PRIORITY, []),
    (WITHOUT_PRIORITY, ["-m", "64K", "--spool-size", "1M"]),
], ids=["defaults", "no priority", "no priority and no room"])
def test_flood_while_the_reader_stalls(tracer: Tracer, prefix: list[str],
                                       options: list[str]) -> None:
    trace = StalledTrace(tracer, *options, LOAD, "flood", THREADS, CALLS_EACH, prefix=prefix)
    time.sleep(5)
    assert trace.tally() == whole(THREADS * CALLS_EACH)
    assert not trace.result.stderr


def test_holding_is_not_seen_and_loses_nothing(tracer: Tracer) -> None:
    trace = StalledTrace(tracer, "--spool-size", "1M", LOAD, "watched_flood", THREADS, CALLS_EACH)
    wait_until_held(trace)
    assert trace.tally() == whole(THREADS * CALLS_EACH)
    assert (trace.result.stdout, trace.result.stderr) == ("done\n", "")


@pytest.mark.host
def test_large_buffers_are_held_too(tracer: Tracer) -> None:
    trace = StalledTrace(tracer, "--spool-size", "8M", "--string-limit", "64K",
                         LOAD, "watched_flood", THREADS, 100, 64 << 10, prefix=WITHOUT_PRIORITY)
    wait_until_held(trace)
    assert trace.tally() == whole(THREADS * 100)


@pytest.mark.host
def test_full_spool_disk_holds_instead(tracer: Tracer) -> None:
    trace = StalledTrace(tracer, LOAD, "watched_flood", THREADS, 20_000,
                         prefix=["prlimit", "--fsize=10000000"])
    wait_until_held(trace)
    assert trace.tally() == whole(THREADS * 20_000)


def test_dropped_events_are_counted(tracer: Tracer) -> None:
    trace = StalledTrace(tracer, "-e", "pwrite64", "--overflow", "drop", "-m", "1",
                         "--spool-size", "256K", LOAD, "watched_flood", THREADS, CALLS_EACH)
    read_line(trace.calltap)
    assert read_line(trace.calltap) == "done"
    counts = trace.tally()
    assert counts["lost"] and not counts["repeats"]
    assert counts["printed"] + counts["lost"] == THREADS * CALLS_EACH
    assert f"lost {counts['lost']} events" in trace.result.stderr


def test_killing_calltap_frees_held_tasks_and_leaves_nothing(
        tracer: Tracer, monkeypatch: pytest.MonkeyPatch) -> None:
    spool = tracer.directory / "spool"
    spool.mkdir()
    monkeypatch.setenv("TMPDIR", str(spool))
    trace = StalledTrace(tracer, "--spool-size", "1M" if GUEST else "64M",
                         LOAD, "watched_flood", THREADS, CALLS_EACH)
    wait_until_held(trace)
    ids = kernel_objects(trace.calltap.pid)
    assert still_loaded(ids) == ids != set()
    trace.calltap.send_signal(signal.SIGKILL)
    assert read_line(trace.calltap) == "done"
    os.close(trace.pipe)
    wait_until(lambda: not still_loaded(ids), "the programs are unloaded")
    assert not list(spool.iterdir())


def peak_megabytes(tracer: Tracer, *arguments: Argument) -> float:
    """The command reads it, last thing, from its parent."""
    trace = tracer.json("-e", "lseek,close,pwrite64", "sh", "-c",
                        '"$@"; sleep 1; grep VmHWM /proc/$PPID/status', "sh", *arguments)
    assert not trace.stderr
    return int(trace.stdout.split()[1]) / 1024


@pytest.mark.host
@pytest.mark.parametrize("scenario, count", [("many_processes", 10_000), ("many_threads", 5000)])
def test_many_tasks_leave_memory_small(tracer: Tracer, scenario: str, count: int) -> None:
    assert peak_megabytes(tracer, LOAD, scenario, count) < 100
    assert len(marks(tracer.last_trace())) == count


@pytest.mark.host
def test_memory_is_bounded_however_much_waits(tracer: Tracer) -> None:
    trace = StalledTrace(tracer, LOAD, "watched_flood", 4, 1_000_000)
    read_line(trace.calltap)
    assert read_line(trace.calltap) == "done"
    assert int(status_field(trace.calltap.pid, "VmHWM")) < 150 << 10
    assert trace.tally() == whole(4_000_000)


@pytest.mark.host
def test_memory_and_disk_are_given_back_after_a_burst(tracer: Tracer) -> None:
    def megabytes() -> int:
        return int(status_field(trace.calltap.pid, "RssAnon")) >> 10

    def has_spool_file() -> bool:
        fds = Path(f"/proc/{trace.calltap.pid}/fd").iterdir()
        return any(os.path.realpath(fd).startswith(f"{tracer.directory}/#") for fd in fds)

    trace = StalledTrace(tracer, "sh", "-c", '"$@"; echo done; cat', "sh",
                         LOAD, "flood", 4, 250_000, prefix=["env", f"TMPDIR={tracer.directory}"])
    assert read_line(trace.calltap) == "done"
    assert megabytes() > 40 and has_spool_file()
    tracer.spawn("cat", stdin=trace.pipe, stdout=subprocess.DEVNULL)
    os.close(trace.pipe)
    wait_until(lambda: megabytes() < 30 and not has_spool_file(), "calltap has shrunk")


@pytest.mark.host
@pytest.mark.parametrize("form", ["text", "json"])
def test_threads_write_the_same_lines_as_one_does(tracer: Tracer, tmp_path: Path,
                                                  form: str) -> None:
    tracer.finish(tracer.spawn(CALLTAP, "record", LOAD, "flood", 4, 25_000))
    replay = ["-i", tmp_path / "calltap.data", "--format", form]
    alone = tracer.text(*replay, prefix=["taskset", "-c", min(os.sched_getaffinity(0))]).text()
    assert alone.count("pwrite64") == 100_000
    assert hash(tracer.text(*replay).text()) == hash(alone)
