"""Tracepoints and page faults."""
import re
import sys
from pathlib import Path

import pytest

from harness import CALLTAP, GUEST, Tracer, program, run

LOAD = program("load")
CONNECT = """
import socket
with socket.create_server(("127.0.0.1", 0)) as server:
    print(server.getsockname()[1])
    socket.create_connection(server.getsockname()).close()
"""
TOUCH = """
import ctypes, mmap
pages = mmap.mmap(-1, 3 * mmap.PAGESIZE)
print(ctypes.addressof(ctypes.c_char.from_buffer(pages)))
pages[mmap.PAGESIZE + 5] = 1
"""


def test_tracepoints_faults_and_calls_share_a_timeline(tracer: Tracer) -> None:
    mounts = Path("/proc/self/mounts").read_text()
    trace = tracer.json("-e", "sched:sched_process_e*,execve,exit_group", "-F", "min",
                        LOAD, "many_threads", 0)
    events = [event for event in trace.events() if event["type"] in ("syscall", "tracepoint")]
    assert [event["name"] for event in events] == [
        "execve", "sched:sched_process_exec", "exit_group", "sched:sched_process_exit",
    ]
    pid = events[0]["pid"]
    assert events[1]["args"] == {"filename": LOAD, "pid": pid, "old_pid": pid}
    assert events[3]["args"]["comm"] == "load"
    # A program's first instruction is on a page that it has yet to touch.
    assert any(int(fault["args"]["address"], 16) >> 12 == int(fault["args"]["ip"], 16) >> 12
               for fault in trace.events("fault"))
    assert not GUEST or Path("/proc/self/mounts").read_text() == mounts


@pytest.mark.host
def test_fields_have_the_kernel_s_names_for_their_values(tracer: Tracer) -> None:
    trace = tracer.text("-e", "sock:inet_sock_set_state,sched:sched_switch", "sh", "-c",
                        f"sleep 0.01; {sys.executable} -c '{CONNECT}'")
    text = trace.text()
    assert re.search(r'sched_switch\(prev_comm: "sleep", .* prev_state: S, next_comm', text)
    assert re.search(rf"oldstate: TCP_CLOSE, newstate: TCP_SYN_SENT, .*dport: {int(trace.stdout)}, "
                     r"family: AF_INET, protocol: IPPROTO_TCP, saddr: .* daddr: 127\.0\.0\.1", text)
    assert "execve(" not in text


@pytest.mark.host
def test_no_hit_of_a_flood_is_lost(tracer: Tracer) -> None:
    trace = tracer.json("-e", "syscalls:sys_enter_pwrite64", LOAD, "flood", 16, 10000)
    positions: dict[int, list[int]] = {}
    for hit in trace.events("tracepoint"):
        positions.setdefault(hit["tid"], []).append(hit["args"]["pos"])
    assert list(positions.values()) == [list(range(10000))] * 16


@pytest.mark.host
def test_a_thread_keeps_its_id_to_its_last_switch(tracer: Tracer) -> None:
    hits = tracer.json("-e", "sched:sched_switch", LOAD, "many_threads", 8).events("tracepoint")
    assert "X" in {hit["args"]["prev_state"] for hit in hits}
    assert all(hit["tid"] and hit["pid"] for hit in hits)


@pytest.mark.host
def test_fault_has_its_address(tracer: Tracer) -> None:
    trace = tracer.json("--no-syscalls", "-F", "all", sys.executable, "-c", TOUCH)
    start = int(trace.stdout)
    offsets = [int(fault["args"]["address"], 16) - start for fault in trace.events("fault")]
    assert [offset for offset in offsets if 0 <= offset < 3 * 4096][-1:] == [4101]
    assert not trace.calls()


@pytest.mark.host
def test_points_print_in_strace_s_format(tracer: Tracer) -> None:
    trace = tracer.text("--format", "strace", "-e", "sched:sched_process_exec", "/bin/true")
    assert re.search(r'^\d+ +sched:sched_process_exec\(filename="/bin/true", ', trace.text())


@pytest.mark.host
def test_every_tracepoint_s_format_is_understood(tracer: Tracer) -> None:
    """The filter is checked against every one's fields, before anything is attached."""
    done = run([CALLTAP, "-e", "*:*", "--filter", "prev_stat == 1", "true"])
    assert done.returncode == 2 and "did you mean 'prev_state'?" in done.stderr


@pytest.mark.host
def test_listing_and_unknown_names(tracer: Tracer) -> None:
    assert "sched:sched_switch\n" in run([CALLTAP, "list", "sched:*"]).stdout
    for name, hint in [
        ("sched:sched_swich", "did you mean 'sched:sched_switch'?"),
        ("sched:*,!sched:sched_swich", "did you mean 'sched:sched_switch'?"),
        ("sched_switch", "did you mean the tracepoint 'sched:sched_switch'?"),
        ("majfault", "-F maj"), ("probe:no_such_function", "--probe"),
    ]:
        done = run([CALLTAP, "-e", name, "true"])
        assert done.returncode == 2 and hint in done.stderr


def test_whole_system_has_the_idle_task_too(guest: Tracer) -> None:
    hits = guest.json("-a", "-e", "sched:sched_switch", "sleep", 0.2).events("tracepoint")
    assert any(hit["tid"] == 0 and hit["args"]["next_comm"] == "sleep" for hit in hits)
    assert all(hit["args"]["prev_pid"] == hit["tid"] for hit in hits)
