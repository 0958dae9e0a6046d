"""Tracing a whole system, user, cgroup or CPU. These run only in guests."""
import json
import os
import pty
import re
import signal
import socket
import subprocess
import time
from pathlib import Path

import pytest

from harness import (CALLTAP, PATIENCE, Argument, Trace, Tracer, marks, program, read_line, run,
                     send_line, wait_until, wait_until_tracing)

TASKS = program("tasks")
NOBODY = 65534
Process = subprocess.Popen


def start_marker(guest: Tracer, *prefix: Argument) -> "Process[str]":
    marker = guest.spawn(*prefix, TASKS, "mark_on_request")
    assert read_line(marker) == "ready"
    return marker


def make_mark(marker: "Process[str]", number: int) -> None:
    send_line(marker, number)
    assert read_line(marker) == "marked"


def start_tracing(guest: Tracer, *arguments: Argument) -> "Process[str]":
    calltap = guest.start(*arguments)
    wait_until_tracing(calltap)
    return calltap


def start_marks(guest: Tracer, *targets: Argument) -> "Process[str]":
    return start_tracing(guest, "--format", "json", "-e", "lseek", *targets)


def interrupt(guest: Tracer, calltap: "Process[str]") -> Trace:
    calltap.send_signal(signal.SIGINT)
    return guest.finish(calltap)


def test_no_target_means_every_process(guest: Tracer) -> None:
    calltap = start_tracing(guest, "-e", "open*")
    run(["cat", "/no/such/file"])
    lines = interrupt(guest, calltap).lines()
    assert any(line.comm == "cat" and 'filename: "/no/such/file"' in line.body for line in lines)
    assert not any(line.comm.startswith("calltap") for line in lines)


def test_user(guest: Tracer) -> None:
    as_nobody = ["setpriv", f"--reuid={NOBODY}"]
    root, early = start_marker(guest), start_marker(guest, *as_nobody)
    calltap = start_marks(guest, "-u", "nobody")
    for number, marker in enumerate([root, early, start_marker(guest, *as_nobody)]):
        make_mark(marker, number)
    assert marks(interrupt(guest, calltap)) == [1, 2]


@pytest.mark.parametrize("name", ["/unit.slice/web.service", "web.service"])
def test_cgroup_with_its_descendants(guest: Tracer, name: str) -> None:
    unit = Path("/sys/fs/cgroup/unit.slice/web.service")
    (unit / "worker").mkdir(parents=True, exist_ok=True)
    marker = start_marker(guest)
    calltap = start_marks(guest, "-G", name)
    for number, cgroup in enumerate([unit.parent, unit, unit / "worker", unit.parent]):
        (cgroup / "cgroup.procs").write_text(str(marker.pid))
        make_mark(marker, number)
    assert marks(interrupt(guest, calltap)) == [1, 2]


def test_cpu_and_filtered_pids(guest: Tracer) -> None:
    marker, left_out = start_marker(guest), start_marker(guest, "taskset", "-c", "1")
    calltap = start_marks(guest, "-C", "1", "--filter-pids", left_out.pid, "--show-cpu")
    for number in range(4):
        os.sched_setaffinity(marker.pid, [number % 2])
        make_mark(marker, number)
    make_mark(left_out, 9)
    trace = interrupt(guest, calltap)
    assert marks(trace) == [1, 3]
    assert {call["cpu"] for call in trace.calls()} == {1}


def test_tasks_outside_calltaps_namespace_are_not_traced(guest: Tracer) -> None:
    outsider = start_marker(guest)
    calltap = guest.spawn("unshare", "-pf", "--mount-proc", CALLTAP, "-a", "-o", guest.output,
                          "--format", "json", "-e", "lseek", TASKS, "mark_on_request")
    assert read_line(calltap) == "ready"
    make_mark(outsider, 1)
    make_mark(calltap, 2)
    assert marks(guest.finish(calltap)) == [2]


def tally(trace: Trace) -> dict[str, int]:
    with trace.path.open() as lines:
        counts: dict[str, int] = json.loads(run([program("tally")], stdin=lines).stdout)
    return counts


def test_busy_system_loses_nothing_by_default(guest: Tracer) -> None:
    calltap = start_tracing(guest, "-a")
    run([program("load"), "flood", 32, 1000], check=True)
    trace = interrupt(guest, calltap)
    assert tally(trace) == {"printed": 32_000, "lost": 0, "gaps": 0, "repeats": 0}
    assert not trace.stderr


@pytest.mark.x86_64
def test_parallel_compile_loses_nothing(guest: Tracer) -> None:
    for number in range(4):
        (guest.directory / f"unit{number}.c").write_text(f"#include <stdio.h>\nint v{number};\n")
    calltap = start_tracing(guest, "-a", "--format", "json")
    objects = [f"unit{number}.o" for number in range(4)]
    run(["make", "-j4", *objects], cwd=guest.directory, check=True)
    trace = interrupt(guest, calltap)
    assert not trace.events("lost") and not trace.stderr
    assert sum(call["args"]["filename"].endswith("/cc1") for call in trace.calls("execve")) == 4


def test_losses_of_a_whole_system_add_up(guest: Tracer) -> None:
    calltap = start_tracing(guest, "-a", "-e", "pwrite64", "-m", "1", "--overflow", "drop")
    calltap.send_signal(signal.SIGSTOP)
    run([program("load"), "flood", 8, 2000], check=True)
    calltap.send_signal(signal.SIGCONT)
    counts = tally(interrupt(guest, calltap))
    assert counts["lost"] and counts["printed"] + counts["lost"] == 16_000


def assert_falls_quiet(guest: Tracer, calltap: "Process[str]", carriers: list[str]) -> None:
    wait_until_tracing(calltap)
    run([TASKS, "family"])
    guest.wait_for("offset: 4")
    sizes = [0]

    def is_quiet() -> bool:
        time.sleep(1)
        sizes.append(guest.output.stat().st_size)
        return sizes[-1] == sizes[-2]

    wait_until(is_quiet, "the trace falls quiet")
    calltap.send_signal(signal.SIGINT)
    notice = calltap.communicate(timeout=PATIENCE)[1]
    assert sorted(re.findall(r"(\w+)/\d+", notice)) == sorted(carriers)


# Leaves out this test's own process, which never falls quiet.
def feeding_calltap(guest: Tracer, output: int) -> "Process[str]":
    calltap = guest.spawn(CALLTAP, "-a", "--filter-pids", os.getpid(), "-o", "-", "--color",
                          "never", stdout=output)
    os.close(output)
    return calltap


def test_pipeline_that_shows_the_trace_is_left_out(guest: Tracer) -> None:
    read_end, write_end = os.pipe()
    with guest.output.open("w") as output:
        first = guest.spawn("cat", stdin=read_end)
        guest.spawn("tee", stdin=first.stdout, stdout=output)
    assert first.stdout
    first.stdout.close()
    os.close(read_end)
    assert_falls_quiet(guest, feeding_calltap(guest, write_end), ["cat", "tee"])


def test_terminal_and_the_connection_behind_it_are_left_out(guest: Tracer) -> None:
    master, slave = pty.openpty()
    with socket.create_server(("127.0.0.1", 0)) as server, guest.output.open("w") as output:
        with socket.create_connection(server.getsockname()) as client, server.accept()[0] as served:
            guest.spawn("cat", stdin=master, stdout=served)
            guest.spawn("tee", stdin=client, stdout=output)
    os.close(master)
    assert_falls_quiet(guest, feeding_calltap(guest, slave), ["cat", "tee"])


def test_sudo_users_trace_in_a_shared_directory_can_be_replaced(guest: Tracer) -> None:
    Path("/proc/sys/fs/protected_regular").write_text("2")
    guest.directory.chmod(0o1777)
    environment = {"PATH": "/usr/bin:/bin", "SUDO_UID": "1234", "SUDO_GID": "1234"}
    for _ in range(2):
        assert guest.json("-e", "exit_group", "true", env=environment).calls("exit_group")
