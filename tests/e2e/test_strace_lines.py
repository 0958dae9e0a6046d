"""The lines of `calltap strace`. They are strace 7.2's, but for what docs/strace.md lists."""
import os
import re
import shutil
import signal
import time

import pytest

from harness import Tracer, program, read_line, send_line, status_field, wait_until
from strace_harness import STRACE, lines_of, masked, strace

OVERLAPS = program("overlaps")
TRUE = shutil.which("true") or "true"
MARK = "lseek(-1, 1, SEEK_SET) = -1 EBADF (Bad file descriptor)"
RECEIVED = ', "hello", 8, 0, NULL, NULL) = 5'
host = pytest.mark.host


def test_a_call_that_another_task_interrupts_is_resumed(tracer: Tracer) -> None:
    strace(tracer, "-f", "-o", "trace", "-qq", "--signal=none", "-e", "recvfrom,lseek",
           OVERLAPS, "interleaved", status=3)
    assert masked(tracer.output.read_text()) == [
        "A recvfrom(21 <unfinished ...>", f"B {MARK}", f"A <... recvfrom resumed>{RECEIVED}",
    ]


@host
def test_pids_show_only_while_there_are_several(tracer: Tracer) -> None:
    assert lines_of(tracer, "-f", "-e", "none", "sh", "-c", f"{TRUE}; exit 2", status=2) == [
        "strace: Process A attached", "[pid A] +++ exited with 0 +++", "--- SIGCHLD ---",
        "+++ exited with 2 +++",
    ]


@host
def test_without_f_a_blocked_call_takes_one_line(tracer: Tracer) -> None:
    assert lines_of(tracer, "--signal=none", "-e", "recvfrom,lseek", OVERLAPS, "interleaved",
                    status=3) == [f"recvfrom(21{RECEIVED}", "+++ exited with 3 +++"]


@host
def test_a_status_filter_keeps_lines_whole(tracer: Tracer) -> None:
    flags = ["-fqq", "--signal=none", "-e", "recvfrom,lseek", "-o", "trace"]
    for status, line in (("-z", f"A recvfrom(21{RECEIVED}"), ("-Z", f"A {MARK}"),
                         ("--status=!successful", f"A {MARK}")):
        strace(tracer, *flags, status, OVERLAPS, "interleaved", status=3)
        assert masked(tracer.output.read_text()) == [line]


@pytest.mark.parametrize("number, lines", [
    (signal.SIGKILL, ["recvfrom(21 <unfinished ...>) = ?", "+++ killed by SIGKILL +++"]),
    pytest.param(signal.SIGTERM, [
        "recvfrom(21, ADDRESS, 8, 0, NULL, NULL) = ? ERESTARTSYS "
        "(To be restarted if SA_RESTART is set)",
        "--- SIGTERM ---", "+++ killed by SIGTERM +++",
    ], marks=host),
])
def test_a_task_is_killed_in_a_call(tracer: Tracer, number: int, lines: list[str]) -> None:
    assert lines_of(tracer, "--signal=!chld", "-e", "recvfrom", OVERLAPS, "killed_in_call",
                    int(number), status=-number) == lines


@host
@pytest.mark.parametrize("code, name, ending", [
    ("select.poll().poll()", "poll", ", 0, -1 <unfinished ...>) = ?"),
    ("time.sleep(60)", "clock_nanosleep", "} <unfinished ...>) = ?"),
])
def test_a_killed_call_with_outputs_stays_unfinished(tracer: Tracer, code: str, name: str,
                                                     ending: str) -> None:
    script = f"import os, select, time; print(os.getpid(), flush=True); {code}"
    tracer.output.write_text("")
    calltap = tracer.spawn(*STRACE, "-o", tracer.output, "-e", name, "/usr/bin/python3", "-Ic",
                           script)
    pid = int(read_line(calltap))
    tracer.wait_for(rf"{name}\(")
    os.kill(pid, signal.SIGKILL)
    assert masked(tracer.finish(calltap, -signal.SIGKILL).text())[0].endswith(ending)


def test_a_thread_takes_its_leaders_place(tracer: Tracer) -> None:
    strace(tracer, "-f", "-o", "trace", "-e", "recvfrom,execve", OVERLAPS, "superseded", TRUE)
    assert masked(tracer.output.read_text())[1:] == [
        "A recvfrom(21 <unfinished ...>",
        f'B execve("{TRUE}", ["{TRUE}"], NULL <unfinished ...>',
        "A <... recvfrom resumed> <unfinished ...>) = ?",
        "A +++ superseded by execve in pid B +++",
        "A <... execve resumed>) = 0",
        "A +++ exited with 0 +++",
    ]


@host
def test_a_leader_ends_last(tracer: Tracer) -> None:
    assert lines_of(tracer, "-fq", "-e", "lseek", OVERLAPS, "leader_ends_first", status=5) == [
        f"[pid A] {MARK}", "[pid A] +++ exited with 5 +++", "+++ exited with 5 +++",
    ]


@host
def test_a_leader_that_has_ended_is_superseded_too(tracer: Tracer) -> None:
    assert lines_of(tracer, "-fq", "-e", "execve", OVERLAPS, "leader_ends_first", TRUE)[1:] == [
        f'[pid A] execve("{TRUE}", ["{TRUE}"], NULL <pid changed to B ...>',
        "+++ superseded by execve in pid A +++", "<... execve resumed>) = 0",
        "+++ exited with 0 +++",
    ]


@host
def test_a_stop_is_reported(tracer: Tracer) -> None:
    assert lines_of(tracer, "-fqq", "-e", "none", "--signal=sigstop,18", OVERLAPS, "stopped") == [
        "[pid A] --- SIGSTOP ---", "[pid A] --- stopped by SIGSTOP ---", "[pid A] --- SIGCONT ---",
    ]


@host
def test_each_task_can_have_a_file(tracer: Tracer) -> None:
    strace(tracer, "-ff", "-o", "out", "-e", "recvfrom,execve", OVERLAPS, "superseded", TRUE)
    files = sorted(tracer.directory.iterdir(), key=lambda file: file.stat().st_size)
    thread, leader = (masked(file.read_text()) for file in files)
    assert thread == [f'execve("{TRUE}", ["{TRUE}"], NULL <pid changed to A ...>']
    assert leader[1:] == [
        "recvfrom(21 <unfinished ...>) = ?", "+++ superseded by execve in pid A +++",
        "<... execve resumed>) = 0", "+++ exited with 0 +++",
    ]
    assert f"pid changed to {files[1].suffix[1:]} " in files[0].read_text()
    assert [file.stat().st_mode & 0o777 for file in files] == [0o600, 0o600]


@host
def test_separate_files_lose_nothing(tracer: Tracer) -> None:
    copy = "dd if=/dev/zero of=/dev/null bs=1 count=30000 status=none"
    strace(tracer, "-ff", "-o", "out", "-e", "write", "sh", "-c", f"{copy} & {copy}; wait")
    counts = [file.read_text().count('write(1, "\\0", 1)') for file in tracer.directory.iterdir()]
    assert sorted(counts) == [0, 30000, 30000]


@host
def test_data_is_dumped_whatever_the_string_limit(tracer: Tracer) -> None:
    done = strace(tracer, "-s0", "-qq", "-e", "trace-fds=20,21", "-e", "read,readv,writev,sendmmsg",
                  "--write=!1,2", "-e", "read=21", OVERLAPS, "transfers")
    end = " | 00000  65 6e 64                                          end              |"
    assert [line.split("(")[0] for line in done.stderr.splitlines()] == [
        "writev",
        " * 21 bytes in buffer 0",
        " | 00000  61 20 72 6f 77 20 61 6e  64 20 61 20 6c 69 74 74  a row and a litt |",
        " | 00010  6c 65 0a 01 ff                                    le...            |",
        " * 3 bytes in buffer 1", end,
        "readv",
        " * 5 bytes in buffer 0",
        " | 00000  61 20 72 6f 77                                    a row            |",
        " * 19 bytes in buffer 1",
        " | 00000  20 61 6e 64 20 61 20 6c  69 74 74 6c 65 0a 01 ff   and a little... |",
        " | 00010  65 6e 64                                          end              |",
        "sendmmsg", " = 1 buffers in vector 0", " * 3 bytes in buffer 0", end,
        "read", end,
    ]


@host
def test_buffers_of_a_mebibyte_arrive_whole(tracer: Tracer) -> None:
    blocks = [os.urandom(1 << 19).hex() for _ in range(12)]
    (tracer.directory / "data").write_text("".join(blocks))
    strace(tracer, "-o", "trace", "-s", 1 << 20, "-e", "read,write",
           "dd", "if=data", "of=/dev/null", "bs=1M", "status=none")
    found = re.findall(r'^\w+\([01], "(\w+)", 1048576\) += 1048576$', tracer.output.read_text(),
                       re.M)
    assert found == [block for block in blocks for _ in ("read", "write")]


@host
@pytest.mark.parametrize("flags, pattern", [
    ([], r"exit_group\(0\) {27}= \?"),
    (["-a0"], r"exit_group\(0\) = \?"),
    (["-t", "--columns=30"], r"\d\d:\d\d:\d\d exit_group\(0\) {8}= \?"),
    (["-tt", "-r"], r"\d\d:\d\d:\d\d\.\d{6} \(\+ {5}0\.000000\) exit_group.*"),
    (["--relative-timestamps=ms"], r" {5}0\.000 exit_group.*"),
    (["--timestamps=format:unix,ns"], r"\d{10}\.\d{9} exit_group.*"),
    (["--always-show-pid", "-Y"], r"\d+<true> exit_group.*"),
    (["-n", "-i"], r"\[ +\d+\] \[[0-9a-f]{16}\] exit_group.*"),
    (["--raw=exit_group", "-N"], r"exit_group\(arg1=0\) += \?"),
])
def test_what_comes_before_a_call(tracer: Tracer, flags: list[str], pattern: str) -> None:
    assert re.fullmatch(pattern + "\n", strace(tracer, "-qqe", "exit_group", *flags, TRUE).stderr)


@host
def test_times_are_the_calls_own(tracer: Tracer) -> None:
    before = time.time()
    line = strace(tracer, "-qq", "-ttt", "-T", "-e", "/nanosleep", "sleep", "0.2").stderr
    found = re.fullmatch(r"(\d+\.\d{6}) clock_nanosleep\(.*\) = 0 <(\d+\.\d{6})>\n", line)
    assert found, line
    start, duration = map(float, found.groups())
    assert before < start and duration >= 0.2 and start + duration < time.time()


@host
def test_colour_adds_nothing_else(tracer: Tracer) -> None:
    command = ["-qqe", "access,exit_group", "-N", TRUE]
    environment = os.environ | {"STRACE_COLORS": "syscall=1;36:error=x"}
    coloured = strace(tracer, "--color=always", *command, env=environment).stderr
    assert re.sub(r"\033\[[\d;]*m", "", coloured) == strace(tracer, *command).stderr
    for code, word in (("1;36", "access"), ("34", "R_OK"), ("32", "-1"),
                       ("31", "ENOENT (No such file or directory)")):
        assert f"\033[{code}m{word}\033" in coloured


@pytest.mark.parametrize("flags, lines", [
    (["-f"], [
        "strace: Process A attached with 2 threads", "[pid A] poll( <unfinished ...>",
        "[pid B] epoll(strace: Process A detached", "strace: Process B detached", " <detached ...>",
    ]),
    pytest.param([], [
        "strace: Process A attached", "poll(strace: Process A detached", " <detached ...>",
    ], marks=host),
])
def test_attaching_and_detaching(tracer: Tracer, flags: list[str], lines: list[str]) -> None:
    target = tracer.spawn(program("tasks"), "sleepers")
    read_line(target)
    wait_until(lambda: status_field(target.pid, "State") == "S", "the target sleeps")
    with tracer.output.open("w") as output:
        calltap = tracer.spawn(*STRACE, *flags, "-p", target.pid, stderr=output)
    tracer.wait_for(r"epoll_p?wait\(" if flags else r"poll\(")
    calltap.send_signal(signal.SIGINT)
    trace = tracer.finish(calltap, -signal.SIGINT).text()
    trace = re.sub(r"p?(e?poll)\w*\(.*?(?= <|strace:)", r"\1(", trace)
    assert masked(trace) == lines
    send_line(target)
    assert target.wait() == 0
