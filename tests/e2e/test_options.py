"""Selection, filters and the shape of the output."""
import os
import pty
import re
import stat
import time

import pytest

from harness import CALLTAP, Tracer, marks, program, run

pytestmark = pytest.mark.host
BUSY = ["sh", "-c", "cat /etc/passwd /no/such/file >/dev/null 2>&1; ls / >/dev/null"]


def names(tracer: Tracer, *options: str) -> set[str]:
    return {call["name"] for call in tracer.json(*options, *BUSY).calls()}


def test_selection(tracer: Tracer) -> None:
    every = names(tracer)
    assert names(tracer, "-e", "read,close") == {"read", "close"}
    assert names(tracer, "-e", "trace=read", "-e", " close, ") == {"read", "close"}
    assert names(tracer, "-e", "m*map") == {"mmap", "munmap"}
    assert names(tracer, "-e", "!read,mmap") == every - {"read", "mmap"}
    files = names(tracer, "-e", "%file")
    assert {"openat", "execve"} <= files <= every - {"read", "close", "mmap"}
    assert names(tracer, "-e", "%file,!openat") == files - {"openat"}


def test_max_events_stops_the_trace_but_not_the_command(tracer: Tracer) -> None:
    trace = tracer.text("-e", "open*", "--max-events=10", "sh", "-c",
                        "for i in 1 2 3 4 5 6; do cat /etc/passwd >/dev/null; done; exit 5",
                        status=5)
    calls = [body for body in trace.bodies() if body[0] not in "+-"]
    assert len(calls) == 10
    assert all(re.match(r'openat\(dfd: CWD, filename: "/[^"]+"', call) for call in calls)


def test_failure(tracer: Tracer) -> None:
    calls = tracer.json("--failure", *BUSY).calls()
    assert all(call["ret"] == -1 and call["errno"] for call in calls)
    assert any(call["args"].get("filename") == "/no/such/file" for call in calls)


def test_filtered_calls_do_not_take_their_paths_with_them(tracer: Tracer) -> None:
    script = "import os; fd = os.open('/etc/passwd', 0); os.read(fd, 1); os.write(fd, b'x')"
    call = tracer.json("--failure", "-e", "read,write", "/usr/bin/python3", "-c", script,
                       status=1).calls("write")[0]
    assert list(call["fds"].values()) == ["/etc/passwd"]


def test_duration(tracer: Tracer) -> None:
    lines = tracer.text("--duration", "250", "-e", "%clock,*sleep", "sh", "-c",
                        "sleep 0.001; sleep 0.375").lines()
    calls = [line for line in lines if line.body[0] not in "+-"]
    assert all(call.duration and call.duration >= 250 for call in calls)
    assert any("tv_nsec: 375000000" in call.body for call in calls)


def test_times(tracer: Tracer) -> None:
    assert tracer.text("true").lines()[0].time == 0
    before = time.monotonic() * 1000
    times = [line.time for line in tracer.text("-T", "true").lines()]
    assert before < times[0] and times == sorted(times) and times[-1] < time.monotonic() * 1000


def test_line_layout(tracer: Tracer) -> None:
    text = tracer.text("-e", "close,access", "cat", "/etc/passwd").text()
    assert re.search(r"^ +\d+\.\d{3} \( \d\.\d{3} ms\): cat/\d+ close\(fd: 3</etc/passwd>\) += 0$",
                     text, re.M)
    assert len({line.index(" = ") for line in text.splitlines() if "/etc/" in line}) == 1
    text = tracer.text("--no-comm", "--show-cpu", "-e", "exit_group", "true").text()
    assert re.match(r" +0\.000 \( {9}\): \[\d{3}\] \d+ exit_group\(error_code: 0\) += \?\n", text)


def test_show_zeros(tracer: Tracer) -> None:
    opened = 'openat(dfd: CWD, filename: "/etc/passwd", flags: RDONLY{}) = 3'
    assert opened.format("") in tracer.text("cat", "/etc/passwd").bodies()
    assert opened.format(", mode: 0") in tracer.text("--show-zeros", "cat", "/etc/passwd").bodies()


def test_json_object(tracer: Tracer) -> None:
    call = tracer.json("-e", "openat", "cat", "/etc/nope", status=1).calls()
    call = [each for each in call if each["args"]["filename"] == "/etc/nope"]
    assert [list(each.items())[5:] for each in call] == [[
        ("comm", "cat"), ("name", "openat"),
        ("args", {"dfd": -100, "filename": "/etc/nope", "flags": "O_RDONLY", "mode": 0}),
        ("ret", -1), ("errno", "ENOENT"),
    ]]
    assert list(call[0])[:5] == ["type", "time_ns", "duration_ns", "pid", "tid"]


def test_json_has_both_sides_of_an_argument(tracer: Tracer) -> None:
    script = "import socket; s = socket.socket(); s.bind(('127.0.0.1', 0)); s.getsockname()"
    call = tracer.json("-e", "getsockname", "/usr/bin/python3", "-c", script).calls()[-1]
    assert call["args"]["usockaddr"]["addr"] == "127.0.0.1"
    assert call["args"]["usockaddr_len"] >= call["out"]["usockaddr_len"] == 16


def test_default_and_standard_output(tracer: Tracer) -> None:
    default = run([CALLTAP, "trace", "-e", "write", "--", "echo", "hello"])
    assert default.stdout == "hello\n" and 'buf: "hello\\n"' in default.stderr
    dash = run([CALLTAP, "-o", "-", "-e", "exit_group", "true"])
    assert "exit_group(" in dash.stdout and not dash.stderr


@pytest.mark.parametrize("options, environment, is_coloured", [
    ([], {}, True), ([], {"NO_COLOR": "1"}, False), (["--color", "never"], {}, False),
])
def test_colour_on_a_terminal(tracer: Tracer, options: list[str], environment: dict[str, str],
                              is_coloured: bool) -> None:
    master, slave = pty.openpty()
    calltap = tracer.spawn(CALLTAP, *options, "-e", "exit_group", "/bin/true", stderr=slave,
                           env={"TERM": "xterm"} | environment)
    assert calltap.wait() == 0
    assert (b"\33[1mexit_group\33[0m(" in os.read(master, 4096)) == is_coloured
    os.close(master)
    os.close(slave)


def test_colour_changes_nothing_else(tracer: Tracer) -> None:
    def shape(*options: str) -> list[tuple[int, str]]:
        text = tracer.text(*options, "-e", "close,access", "cat", "/etc/passwd").text()
        lines = re.sub("\33\\[\\d+m", "", text).splitlines()
        return [(line.find(" = "), re.sub(r"[\d ]", "", line)) for line in lines]

    assert shape("--color", "always") == shape()


def test_run_as(tracer: Tracer) -> None:
    trace = tracer.json("--run-as", "nobody", "id", cwd="/")
    assert trace.stdout == run(["id", "nobody"]).stdout
    assert trace.calls()[0]["name"] == "execve"


def test_trace_file_is_private_and_belongs_to_the_sudo_user(tracer: Tracer) -> None:
    tracer.text("true", env={"PATH": "/usr/bin:/bin", "SUDO_UID": "1234", "SUDO_GID": "567"},
                umask=0)
    status = tracer.output.stat()
    assert (stat.S_IMODE(status.st_mode), status.st_uid, status.st_gid) == (0o600, 1234, 567)


def test_existing_file_is_replaced_and_made_private(tracer: Tracer) -> None:
    tracer.output.write_text("old\n" * 100_000)
    tracer.output.chmod(0o644)
    assert marks(tracer.json(program("tasks"), "family")) == [1, 2, 3, 4]
    assert stat.S_IMODE(tracer.output.stat().st_mode) == 0o600
