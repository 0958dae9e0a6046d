"""Summaries, counted in the kernel and from events."""
import json
import math
import re
import signal
import statistics
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from harness import (CALLTAP, GUEST, ROOT, Argument, Event, Trace, Tracer, program, read_line,
                     run, send_line, wait_until, wait_until_tracing)

LOAD, TASKS, CONTENTS = program("load"), program("tasks"), program("contents")
TOTAL = ("--summary-mode", "total")
CAT = ("cat", "/etc/passwd", "/no/such/file")


def rows(trace: Trace, key: str = "name") -> dict[str, Event]:
    found = trace.events("summary")
    assert len({row[key] for row in found}) == len(found)
    return {row[key]: row for row in found}


def counts(trace: Trace) -> list[tuple[object, ...]]:
    return sorted((row["comm"], row.get("abi", ""), row["name"], row["calls"], str(row["errnos"]))
                  for row in trace.events("summary"))


@pytest.mark.host
def test_figures_are_those_of_the_lines(tracer: Tracer) -> None:
    trace = tracer.json("-S", *TOTAL, "--errno-summary", "--histogram", "du", "-s", "/usr/include")
    calls = defaultdict(list)
    for call in trace.calls():
        if call["ret"] is not None:
            calls[call["name"]].append(call)
    assert rows(trace).keys() == calls.keys()
    for name, row in rows(trace).items():
        times = sorted(call["duration_ns"] for call in calls[name])
        errors = Counter(call["errno"] for call in calls[name] if "errno" in call)
        assert (row["calls"], row["errors"], row["errnos"]) == (len(times), errors.total(), errors)
        assert (row["total_ns"], row["min_ns"], row["max_ns"]) == (sum(times), times[0], times[-1])
        assert row["avg_ns"] == sum(times) // len(times)
        assert abs(row["stddev_ns"] - (statistics.stdev(times) if times[1:] else 0)) < 2
        for percent in 50, 99:
            exact = times[math.ceil(len(times) * percent / 100) - 1]
            assert abs(row[f"p{percent}_ns"] - exact) <= exact / 32
        assert sum(bucket["count"] for bucket in row["histogram"]) == len(times)
        for bucket in row["histogram"]:
            assert bucket["count"] == sum(bucket["from_ns"] <= t <= bucket["to_ns"] for t in times)


@pytest.mark.parametrize("arguments", [
    pytest.param([CONTENTS, "unknown_numbers"], id="unknown numbers",
                 marks=pytest.mark.host),
    pytest.param([CONTENTS, "both_abis"], id="both ABIs", marks=pytest.mark.x86_64),
    pytest.param(["--failure", CONTENTS, "hard_paths", "/no/such/file"], id="failures",
                 marks=pytest.mark.host),
    pytest.param(["-e", "io_uring_op", program("uring"), "file", 0, 0], id="io_uring",
                 marks=pytest.mark.host),
    pytest.param(["-e", "execve", TASKS, "exec_from_thread", "/bin/true"], id="exec",
                 marks=pytest.mark.host),
])
def test_kernel_and_events_count_alike(tracer: Tracer, arguments: list[Argument]) -> None:
    in_kernel = tracer.json("-s", "--errno-summary", *arguments)
    expected = counts(in_kernel)
    assert expected and in_kernel.events() == in_kernel.events("summary")
    assert counts(tracer.json("-S", "--errno-summary", *arguments)) == expected


def test_flood_is_counted_with_no_room_for_records(tracer: Tracer) -> None:
    threads, each = 32, 1000 if GUEST else 30_000
    trace = tracer.json("-s", "--histogram", "-e", "pwrite64", "--overflow", "drop", "-m", "1",
                        "--spool-size", "1", LOAD, "flood", threads, each)
    assert [row["calls"] for row in rows(trace, "tid").values()] == [each] * threads
    for row in trace.events():
        assert sum(bucket["count"] for bucket in row["histogram"]) == each
        assert row["min_ns"] <= row["p50_ns"] <= row["p99_ns"] <= row["max_ns"] < row["total_ns"]
    assert not trace.stderr


@pytest.mark.host
def test_calls_past_a_full_map_are_counted(tracer: Tracer) -> None:
    """While calltap is stopped it empties nothing, and these make more tallies than fit."""
    calltap = tracer.start("--format", "json", *TOTAL, "-m", "32M", "sh", "-c",
                           'echo ready; read _; "$@"; echo done', "sh",
                           LOAD, "many_processes", 20_000)
    assert read_line(calltap) == "ready"
    calltap.send_signal(signal.SIGSTOP)
    send_line(calltap)
    assert read_line(calltap) == "done"
    calltap.send_signal(signal.SIGCONT)
    trace = tracer.finish(calltap)
    assert rows(trace)["lseek"]["calls"] == rows(trace)["lseek"]["errors"] == 20_000
    assert not trace.stderr


@pytest.mark.host
@pytest.mark.parametrize("scenario, count", [("many_processes", 10_000), ("many_threads", 5000)])
def test_many_tasks_leave_memory_small(tracer: Tracer, scenario: str, count: int) -> None:
    trace = tracer.json("-s", "sh", "-c", '"$@"; sleep 0.2; grep VmHWM /proc/$PPID/status', "sh",
                        LOAD, scenario, count)
    assert int(trace.stdout.split()[1]) < 100 << 10
    marks = [row for row in trace.events() if row["name"] == "lseek" and row["comm"] == "load"]
    assert sum(row["calls"] for row in marks) == count


def test_attached_call_has_no_duration(tracer: Tracer) -> None:
    marker = tracer.spawn(TASKS, "mark_on_request")
    assert read_line(marker) == "ready"
    wait_until(lambda: ") S " in Path(f"/proc/{marker.pid}/stat").read_text(), "it sleeps")
    calltap = tracer.start("--format", "json", "-s", "-p", marker.pid)
    wait_until_tracing(calltap)
    send_line(marker, 1)
    assert read_line(marker) == "marked"
    calltap.send_signal(signal.SIGINT)
    found = rows(tracer.finish(calltap))
    assert (found["read"]["calls"], found["read"]["total_ns"]) == (1, None)
    assert found["lseek"]["calls"] == 1 and found["lseek"]["total_ns"] > 0


@pytest.mark.host
def test_long_call(tracer: Tracer) -> None:
    """Its square does not fit in 64 bits."""
    trace = tracer.json(*TOTAL, "-e", "clock_nanosleep", "sh", "-c", "sleep 4.4 & sleep 0.1; wait")
    row = rows(trace)["clock_nanosleep"]
    assert row["calls"] == 2 and row["max_ns"] > 4.4e9
    assert abs(row["stddev_ns"] - (row["max_ns"] - row["min_ns"]) / math.sqrt(2)) < 2


@pytest.mark.host
def test_text(tracer: Tracer) -> None:
    text = tracer.text("--errno-summary", "--histogram", "-e", "chdir", "sh", "-c",
                       "cd /; cd /no/such; cd /dev/null; true").text()
    head, title, table = text.split("\n\n")[:3]
    titles, units, rule, row, *details = table.splitlines()
    assert head == "\n Summary of events:"
    assert re.fullmatch(r" sh \(\d+\), 3 events, 100\.0%", title)
    assert titles.split() == "syscall calls errors total min avg max stddev p50 p99".split()
    assert re.fullmatch(r"   chdir +3 +2( +\d+\.\d+){4} +\d+\.\d\d%( +\d+\.\d+){2}", row)
    assert len(titles) == len(units) == len(rule) == len(row)
    assert details[:2] == ["\t\t\t\tENOENT: 1", "\t\t\t\tENOTDIR: 1"]
    bars = [re.fullmatch(r" +[\d.]+ .s \.\. *[\d.]+ .s +(\d+) \|(#*)", bar) for bar in details[2:]]
    assert all(bar and bool(int(bar[1])) == bool(bar[2]) for bar in bars)
    assert sum(int(bar[1]) for bar in bars if bar) == 3


@pytest.mark.host
def test_lines_come_first(tracer: Tracer) -> None:
    lines, summary = tracer.text("-S", "-e", "execve", "true").text().split("\n Summary of events")
    assert "execve(filename" in lines and "+++ exited" in lines and "   execve  " in summary
    assert " none\n" in tracer.text("-s", "-e", "mount", "true").text()


@pytest.mark.host
@pytest.mark.parametrize("mode", ["thread", "file"])
def test_names_stay_text(tracer: Tracer, mode: str) -> None:
    arguments = ("--summary-mode", mode, "-e", "write", CONTENTS, "hostile_text")
    text = tracer.text(*arguments).text()
    assert r"\33[2J\n" in text and re.fullmatch(r"[ -~\n]*", text)
    [row] = tracer.json(*arguments).events()
    assert b"\33[2J\n\"\\\xff" in bytes.fromhex(row["bytes"]["path" if mode == "file" else "comm"])


MOVER = """
import os, socket
source, copy = os.open("source", os.O_RDWR | os.O_CREAT), os.open("copy", os.O_WRONLY | os.O_CREAT)
os.writev(source, [b"a" * 600, b"b" * 400])
os.pread(source, 30, 0)
os.sendfile(copy, source, 0, 200)
os.copy_file_range(source, copy, 5, 0)
os.copy_file_range(source, source, 7, 0, 2000)
try:
    os.read(copy, 1)
except OSError:
    left, right = socket.socketpair()
    left.sendmsg([b"hello"])
    right.recv(3)
"""


@pytest.mark.host
def test_files_and_sockets(tracer: Tracer) -> None:
    found = rows(tracer.json("--summary-mode", "file", "/usr/bin/python3", "-c", MOVER), "path")

    def figures(row: Event) -> list[int]:
        return [row[key] for key in ("calls", "errors", "read_bytes", "written_bytes")]

    assert figures(found[str(tracer.directory / "source")]) == [5, 0, 242, 1007]
    assert figures(found[str(tracer.directory / "copy")]) == [3, 1, 0, 205]
    sockets = [figures(row)[2:] for path, row in found.items() if path.startswith("socket:")]
    assert sorted(sockets) == [[0, 5], [3, 0]]


@pytest.mark.host
def test_yy_adds_endpoints_and_no_rows(tracer: Tracer) -> None:
    command = ["--summary-mode", "file", "-yy", "/usr/bin/python3", "-Ic", MOVER]
    found = rows(tracer.json(*command), "path")
    assert str(tracer.directory) not in found
    left, right = (row["details"] for row in found.values() if "details" in row)
    assert left.startswith("UNIX-STREAM:[") and left != right
    assert re.search(r" socket:\[(\d+)\] UNIX-STREAM:\[\1->\d+\]\n", tracer.text(*command).text())


@pytest.mark.host
def test_bytes_of_io_uring_and_batches(tracer: Tracer) -> None:
    by_file = ("--summary-mode", "file")
    made = rows(tracer.json(*by_file, program("uring"), "file", 0, 0), "path")
    row = made[str(tracer.directory / "made")]
    assert (row["read_bytes"], row["written_bytes"]) == (9, 5)

    trace = tracer.json("-S", *by_file, "-e", "sendmmsg", program("calls/socket_message"))
    lengths = [message.get("msg_len", 0) for call in trace.calls() if call["ret"] > 0
               for message in call["args"]["mmsg"]]
    assert sum(row["written_bytes"] for row in trace.events("summary")) == sum(lengths) > 0


@pytest.mark.host
@pytest.mark.parametrize("place", ["-s", "-S"])
def test_points_are_counted_by_name(tracer: Tracer, place: str) -> None:
    trace = tracer.json(place, *TOTAL, "-e", "execve,sched:sched_process_exec", "env", "true")
    row = rows(trace)["sched:sched_process_exec"]
    assert (row["calls"], row["total_ns"]) == (2, None)
    assert rows(trace)["execve"]["calls"] - rows(trace)["execve"]["errors"] == 2


@pytest.mark.host
def test_maps_of_a_program_still_print(tracer: Tracer) -> None:
    text = tracer.text("-s", "-e", f"execve,{ROOT}/examples/busiest.c", "true").text()
    variables, summary = text.split("Summary of events")
    assert "map:calls" in variables and "map:calls" not in summary and "execve" in summary


@pytest.mark.host
@pytest.mark.parametrize("option, calls", [
    (["--max-events", "7"], 7),
    (["--filter", "pos < 5"], 5),
    (["--path", "/dev/null"], 20),
    (["--duration", "10s"], 0),
])
def test_filters_apply(tracer: Tracer, option: list[str], calls: int) -> None:
    trace = tracer.json("-s", "-e", "pwrite64", *option, LOAD, "flood", 1, 20)
    assert sum(row["calls"] for row in trace.events()) == calls


@pytest.mark.host
@pytest.mark.parametrize("mode", ["thread", "total", "file"])
def test_replay(tracer: Tracer, mode: str) -> None:
    def replay(*arguments: str) -> list[Event]:
        done = run([CALLTAP, "-i", tracer.output, "--format", "json", "-o", "-", *arguments])
        assert not done.returncode, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    run([CALLTAP, "record", "-o", tracer.output, *CAT])
    calls = [event for event in replay("-e", "read") if event["type"] == "syscall"]
    found = replay("-e", "read", "--summary-mode", mode)
    assert sum(row["calls"] for row in found) == len(calls) > 0
    assert sum(row["total_ns"] for row in found) == sum(call["duration_ns"] for call in calls)


@pytest.mark.parametrize("place", ["-s", pytest.param("-S", marks=pytest.mark.x86_64)])
def test_cgroups(guest: Tracer, place: str) -> None:
    marker = guest.spawn(TASKS, "mark_on_request")
    assert read_line(marker) == "ready"
    calltap = guest.start("--format", "json", place, "--summary-mode", "cgroup", "-e", "lseek",
                          "-p", marker.pid)
    wait_until_tracing(calltap)
    for name in ["one", "two/inner", "one", "one"]:
        cgroup = Path("/sys/fs/cgroup/summed", name)
        cgroup.mkdir(parents=True, exist_ok=True)
        (cgroup / "cgroup.procs").write_text(str(marker.pid))
        send_line(marker, 1)
        assert read_line(marker) == "marked"
    calltap.send_signal(signal.SIGINT)
    found = rows(guest.finish(calltap), "cgroup")
    assert {path: row["calls"] for path, row in found.items()} == {
        "/summed/one": 3, "/summed/two/inner": 1}


def strace(tracer: Tracer, *arguments: Argument) -> str:
    done = run([CALLTAP, "strace", "-o", tracer.output, *arguments])
    assert (done.returncode, done.stderr) == (0, "")
    return tracer.output.read_text()


@pytest.mark.host
def test_strace_table(tracer: Tracer) -> None:
    script = ("sh", "-c", "cd /; cd /no/such 2>&-; true")
    assert strace(tracer, "-c", "-U", "errors,name,calls", "-S", "errors", "-e", "chdir,execve",
                  *script) == ("   errors syscall              calls\n"
                               "--------- ---------------- ---------\n"
                               "        1 chdir                    2\n"
                               "          execve                   1\n"
                               "--------- ---------------- ---------\n"
                               "        1 total                    3\n")
    assert re.fullmatch(r"% time     seconds  usecs/call     calls    errors syscall\n"
                        r"(------ ----------- ----------- --------- --------- ----------------\n)"
                        r"100\.00(    0\.\d{6} [ \d]{11}         2         1 )chdir\n"
                        r"(?:\1)100\.00\2total\n",
                        strace(tracer, "-c", "-e", "chdir", *script))
    assert strace(tracer, "-c", "-e", "mount", "true") == ""


@pytest.mark.parametrize("place", ["-c", pytest.param("-C", marks=pytest.mark.host)])
def test_strace_counts_cpu_time(tracer: Tracer, place: str) -> None:
    table = strace(tracer, place, "-U", "total-time,wall-total", "-e", "clock_nanosleep",
                   "sleep", "0.5")
    on_cpu, wall = map(float, table.splitlines()[-1].split()[:2])
    assert 0 < on_cpu < 0.25 and wall >= 0.5


@pytest.mark.host
def test_strace_counts_wall_time(tracer: Tracer) -> None:
    table = strace(tracer, "-cw", "-U", "total-time", "-e", "clock_nanosleep", "sleep", "0.2")
    assert float(table.splitlines()[-1].split()[0]) >= 0.2


@pytest.mark.host
@pytest.mark.parametrize("arguments, message", [
    (["--summary-mode", "process"], "thread"),
    (["-s", "--format", "chrome"], "use --format json"),
    (["strace", "-c", "-U", "calls,speed"], "no column 'speed'"),
    (["strace", "-c", "-U", "calls,count"], "named twice"),
    (["strace", "-c", "-S", "speed"], "cannot sort by 'speed'"),
])
def test_bad_input(arguments: list[str], message: str) -> None:
    done = run([CALLTAP, *arguments, "echo", "ran"])
    assert done.returncode and not done.stdout
    assert message in done.stderr and done.stderr.count("\n") == 1


@pytest.mark.host
def test_stacks_leave_the_cgroup_known(tracer: Tracer) -> None:
    trace = tracer.json("-S", "--summary-mode", "cgroup", "--call-graph", "fp", "true")
    assert len({row["cgroup"] for row in trace.events("summary")}) == 1
