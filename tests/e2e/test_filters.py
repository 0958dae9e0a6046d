"""--filter, and the switches."""
from pathlib import Path

import pytest

from harness import CALLTAP, Tracer, marks, program, run

FLOOD = [program("load"), "flood", 1, 10]
SCRIPT = """
import os
for number in range(6):
    try:
        os.lseek(-1, number, 0)
    except OSError:
        pass
    if number in (0, 3):
        os.getppid()
    if number in (2, 4):
        os.getpgrp()
"""


@pytest.mark.parametrize("condition, positions", [
    ("fd == 3 && (pos > 7 || pos & 2) && count == 1 && comm == load", [2, 3, 6, 7, 8, 9]),
    ("!(pos >= 2) && ret == 1 && fd ~ '/dev/n*'", [0, 1]),
])
def test_filter_on_a_call(tracer: Tracer, condition: str, positions: list[int]) -> None:
    calls = tracer.json("--filter", condition, *FLOOD).calls()
    assert [(call["name"], call["args"]["pos"]) for call in calls] == [
        ("pwrite64", position) for position in positions
    ]


@pytest.mark.host
@pytest.mark.parametrize("condition, names", [
    ('filename ~ "*.conf"', ["a.conf", "none.conf"]),
    ("filename ~ *.conf && errno == ENOENT", ["none.conf"]),
    ("filename ~ *.conf && ret == -1", ["none.conf"]),
    ("filename ~ *.conf && ret == -2", ["none.conf"]),
    ("flags & O_CREAT|O_APPEND && dfd == AT_FDCWD", ["made"]),
    ("filename == b.txt || filename == 'a.con'", ["b.txt"]),
])
def test_filter_means_the_same_live_and_in_a_replay(tracer: Tracer, tmp_path: Path,
                                                    condition: str, names: list[str]) -> None:
    (tmp_path / "a.conf").touch()
    (tmp_path / "b.txt").touch()
    command = ["sh", "-c", "cat a.conf none.conf b.txt >made; true"]
    run([CALLTAP, "record", *command], cwd=tmp_path, check=True)
    for source in (command, ["-i", "calltap.data"]):
        calls = tracer.json("-e", "openat", "--filter", condition, *source).calls()
        assert [call["args"]["filename"] for call in calls] == names


@pytest.mark.host
@pytest.mark.parametrize("condition, written", [
    (r'buf ~ "*\n"', ["cd\n"]),
    (r'buf == "cd\012"', ["cd\n"]),
    (r'buf == "\"\0\x2a" || buf == "a\\b"', ['"\0*', "a\\b"]),
    (r'buf ~ "?\0\*"', ['"\0*']),
    (r'buf ~ "*\\*"', ["a\\b"]),
])
def test_strings_take_the_escapes_that_traces_show(tracer: Tracer, condition: str,
                                                   written: list[str]) -> None:
    script = r"""echo cd; printf cdn; printf '"\0*'; printf '"\0x'; printf %s 'a\b'"""
    calls = tracer.json("-e", "write", "--filter", condition, "sh", "-c", script).calls()
    assert [call["args"]["buf"] for call in calls] == written


@pytest.mark.host
def test_only_calls_have_a_result(tracer: Tracer) -> None:
    options = ["-x", program("probed/probed-O2"), "--probe", "handle%return"]
    refused = tracer.text(*options, "--filter", "ret == 10", "true", status=2)
    assert "there is no field 'ret'" in refused.stderr and "retval" in refused.stderr


@pytest.mark.host
def test_blocked_call_shows_once_the_filter_is_sure_to_hold(tracer: Tracer) -> None:
    def lines(condition: str) -> list[str]:
        return tracer.text("-e", "clock_nanosleep", "--filter", condition, "sleep", 0.4).bodies()

    assert [line.endswith("...") for line in lines("duration > 20")[:-1]] == [True, False]
    assert [line.endswith("= 0") for line in lines("ret == 0")[:-1]] == [True]
    assert lines("!(ret == 0)") == ["+++ exited with 0 +++"]


@pytest.mark.host
def test_filter_on_a_tracepoint_and_in_a_summary(tracer: Tracer) -> None:
    hits = tracer.json("-e", "sched:sched_process_exec", "--filter", "filename ~ */uname",
                       "sh", "-c", "uname; id").events("tracepoint")
    assert [hit["comm"] for hit in hits] == ["uname"]
    summary = tracer.text("-s", "--filter", "pos < 4", *FLOOD).text()
    assert [line.split()[1] for line in summary.splitlines() if "pwrite64" in line] == ["4"]


@pytest.mark.host
@pytest.mark.parametrize("condition, message", [
    ("fd == 1 && cuont > 1", "at column 12, 'fd == 1 && >>>cuont > 1': there is no field 'cuont'; "
     "did you mean 'count'? the fields are buf, comm, count, duration, errno, fd, pid, ret, tid"),
    ("count ~ 1*", "count cannot be compared with '1*'"),
    ("errno == ENOPE", "'errno == >>>ENOPE': no error is called 'ENOPE'"),
])
def test_bad_filter(tmp_path: Path, condition: str, message: str) -> None:
    done = run([CALLTAP, "-e", "read", "--filter", condition, "touch", "ran"], cwd=tmp_path)
    assert done.returncode == 2 and message in done.stderr
    assert not (tmp_path / "ran").exists()


@pytest.mark.host
@pytest.mark.parametrize("on", ["getppid", "syscalls:sys_enter_getppid"])
def test_switches(tracer: Tracer, on: str) -> None:
    options = ["-e", "lseek", "--failure", "--switch-on", on, "--switch-off", "getpgrp"]
    trace = tracer.json(*options, "/usr/bin/python3", "-c", SCRIPT)
    assert marks(trace) == [1, 2, 4] and len(trace.events()) == 3


@pytest.mark.host
def test_a_fault_is_a_switch(tracer: Tracer) -> None:
    options = ["-e", "execve,exit_group", "--switch-on", "minfault", "--show-on-off-events"]
    names = [event.get("name") for event in tracer.json(*options, "true").events()]
    assert names == ["minfault", "exit_group", None]


@pytest.mark.host
def test_result_is_compared_with_an_error_s_name(tracer: Tracer) -> None:
    trace = tracer.json("--filter", "ret == -EBADF", "/usr/bin/python3", "-c", SCRIPT)
    assert marks(trace) == list(range(6))
    assert {call["errno"] for call in trace.calls()} == {"EBADF"}


@pytest.mark.host
@pytest.mark.parametrize("named, on", [
    ("openat", "open*"), ("sched:sched_process_exit", "sched:sched_process_ex*"),
])
def test_a_switch_s_glob_may_cover_more_than_is_named(tracer: Tracer, named: str, on: str) -> None:
    events = tracer.json("-e", named, "--switch-on", on, "true").events()
    assert [event["name"] for event in events if "name" in event] == [named]


@pytest.mark.host
def test_only_the_blocked_call_that_switches_is_left_out(tracer: Tracer) -> None:
    trace = tracer.json("-e", "clock_nanosleep", "--switch-on", "clock_nanosleep", "--filter",
                        "ret == 0", "sh", "-c", "sleep 0.25; sleep 0.26")
    assert [call["args"]["rqtp"]["tv_nsec"] // 10**7 for call in trace.calls()] == [26]


@pytest.mark.host
def test_max_events_of_a_summary_are_calls_that_ended(tracer: Tracer) -> None:
    trace = tracer.json("-s", "-e", "clock_nanosleep", "--max-events", 1, "sleep", "0.25")
    assert [row["calls"] for row in trace.events("summary")] == [1]
