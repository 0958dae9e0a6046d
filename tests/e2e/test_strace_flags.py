"""The flags of `calltap strace` that choose what is traced, and where the trace goes."""
import os
import re
import signal
from pathlib import Path

import pytest

from harness import CALLTAP, ROOT, Tracer, program, read_line, run, send_line, wait_until
from strace_harness import STRACE, lines_of, strace

host = pytest.mark.host


def calls_in(trace: str) -> set[str]:
    return set(re.findall(r"^(\w+)\(", trace, re.M))


@host
def test_a_binary_called_strace_is_strace(tracer: Tracer) -> None:
    (tracer.directory / "strace").symlink_to(CALLTAP)
    done = run(["strace", "-e", "exit_group", "/bin/false"], env={"PATH": str(tracer.directory)})
    assert (done.returncode, calls_in(done.stderr)) == (1, {"exit_group"})


@host
@pytest.mark.parametrize("flags, names", [
    (["-e", "brk", "-e", "trace=close,?nosuch"], {"close"}),
    (["--trace=/^e.*(ve|group)$"], {"execve", "exit_group"}),
    (["-e", "t=process"], {"execve", "exit_group"}),
    (["-e", r"\!%desc,%file,%memory,/^[aprs]"], {"exit_group"}),
    (["-e", "brk@32,close@64", "--seccomp-bpf"], {"close"}),
    (["-e", "none"], set()),
])
def test_sets_of_calls(tracer: Tracer, flags: list[str], names: set[str]) -> None:
    assert calls_in(strace(tracer, *flags, "true").stderr) == names


@host
@pytest.mark.parametrize("flags, line", [
    (["-s2"], r'write(1, "a\1"..., 3) = 3'),
    (["-x"], r'write(1, "\x61\x01\x62", 3) = 3'),
    (["--strings-in-hex=non-ascii-chars"], r'write(1, "a\x01b", 3) = 3'),
    (["-e", "raw=all"], "write(0x1, ADDRESS, 0x3) = 0x3"),
    (["-yy"], r'write(1</dev/null<char 1:3>>, "a\1b", 3) = 3'),
    (["-e", "decode-fds=path"], r'write(1</dev/null>, "a\1b", 3) = 3'),
])
def test_how_arguments_print(tracer: Tracer, flags: list[str], line: str) -> None:
    assert lines_of(tracer, "-qqe", "write", *flags, "sh", "-c",
                    r"printf 'a\1b' >/dev/null") == [line]


@host
def test_abbrev_and_verbose_go_by_call(tracer: Tracer) -> None:
    for flags, arguments in (([], '["true"], ADDRESS'), (["-v"], '["true"], ["A=b"]'),
                             (["--abbrev=!execve"], '["true"], ["A=b"]'),
                             (["--verbose=!execve"], "ADDRESS, ADDRESS")):
        lines = lines_of(tracer, "-qqe", "execve", *flags, "--argv0=true", "/bin/true",
                         env={"A": "b"})
        assert [line.replace(" /* 1 var */", "") for line in lines] == [
            f'execve("/bin/true", {arguments}) = 0']


@host
def test_paths_and_fds_add_up(tracer: Tracer) -> None:
    file = tracer.directory / "file"
    file.write_text("text")
    lines = lines_of(tracer, "-qqe", "read,write", "-P", "file", "--trace-fds=1", "cat", "file")
    assert [re.sub(r", \d+\)", ")", line) for line in lines] == [
        f'strace: Requested path "file" resolved into "{file}"',
        'read(3, "text") = 4', 'write(1, "text") = 4', 'read(3, "") = 0',
    ]


@host
def test_the_command_gets_its_name_variables_and_user(tracer: Tracer) -> None:
    done = strace(tracer, "-o", "/dev/null", "--argv0=other", "-E", "A=b c", "-EHOME", "-u",
                  "12:34", "sh", "-c", 'echo "$0,$A,${HOME-none},$(id -u),$(id -G)"')
    assert done.stdout == "other,b c,none,12,34\n"


@host
def test_a_file_is_added_to_and_a_command_is_waited_for(tracer: Tracer) -> None:
    for flags in (["-o", "trace"], ["-A", "--output=trace"], ["-o", "|sleep 0.2; cat >>trace"]):
        assert strace(tracer, *flags, "-e", "none", "true").stderr == ""
    assert tracer.output.read_text() == "+++ exited with 0 +++\n" * 3


@host
def test_the_limit_counts_calls_that_have_ended(tracer: Tracer) -> None:
    lines = lines_of(tracer, "--syscall-limit=1", "-e", "/nanosleep,exit_group", "sleep", "0.2")
    assert re.fullmatch(r"clock_nanosleep\(.*\) = 0", lines[0])
    assert lines[1:] == ["strace: System call limit has been reached, detaching tracees",
                         "strace: Process A detached"]


@host
def test_a_summary_replaces_or_follows_the_lines(tracer: Tracer) -> None:
    flags = ["-w", "-U", "calls,name", "-S", "name", "-e", "execve,exit_group", "true"]
    table = lines_of(tracer, "-c", *flags)
    assert [row.split() for row in table[::2]] == [["calls", "syscall"], ["1", "execve"],
                                                   ["1", "total"]]
    assert lines_of(tracer, "-C", *flags)[2:] == ["+++ exited with 0 +++", *table]


@host
def test_a_command_is_traced_beside_a_process(tracer: Tracer) -> None:
    target = tracer.spawn(program("tasks"), "mark_on_request")
    read_line(target)
    tracer.output.write_text("")
    calltap = tracer.spawn(*STRACE, "-o", "trace", "-e", "lseek", "-p", f"{target.pid},{2**31 - 1}",
                           "sh", "-c", "exit 7")
    tracer.wait_for(r"\d+ +\+\+\+ exited with 7")
    target.communicate("5\n")
    trace = tracer.finish(calltap, 7)
    assert re.search(rf"^{target.pid} +lseek\(-1, 5,", trace.text(), re.M)
    assert "2147483647: No such process" in trace.stderr


def is_gone(pid: int) -> bool:
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] == "Z"
    except (FileNotFoundError, ProcessLookupError):
        return True


def test_kill_on_exit_outlives_calltap(tracer: Tracer) -> None:
    calltap = tracer.spawn(*STRACE, "-f", "--kill-on-exit", "-o", "trace", "sh", "-c",
                           "setsid sleep 100 & echo $$ $!; read line")
    pids = [int(word) for word in read_line(calltap).split()]
    assert not any(map(is_gone, pids))
    calltap.kill()
    wait_until(lambda: all(map(is_gone, pids)), "the traced tasks are killed")


@host
def test_without_it_the_command_runs_on(tracer: Tracer) -> None:
    calltap = tracer.spawn(*STRACE, "-o", "trace", "sh", "-c", "echo; read line; echo $line")
    read_line(calltap)
    os.kill(calltap.pid, signal.SIGKILL)
    send_line(calltap, "alive")
    assert read_line(calltap) == "alive"


@host
@pytest.mark.parametrize("flags, message", [
    (["-e", "inject=read:error=EIO"], "does not support inject="),
    (["--fault=read"], "does not support fault="),
    (["-e", "kvm=vcpu"], "does not support kvm="),
    (["-b", "execve"], "does not support -b/--detach-on"),
    (["-DD"], "does not support -D/--daemonize"),
    (["-I1"], "does not support -I/--interruptible"),
    (["-cO1"], "does not support -O/"),
    (["--decode-pids=all"], "does not support decode-pids=pidns"),
    (["-e", "nosuch=1"], "unknown qualifier 'nosuch='"),
    (["-e", "opnat"], "did you mean 'openat'"),
    (["-e", "/("], "no regular expression"),
    (["-e", ""], "invalid system call ''"),
    (["-e", "signal=FOO"], "invalid signal 'FOO'"),
    (["--status=good"], "choose from successful, failed"),
    (["--read=-1"], "invalid descriptor '-1'"),
    (["--timestamps=week"], "takes time|unix|none"),
    (["-s", "many"], "-s takes a whole number"),
    (["-w"], "must be given with -c"),
    (["-cC"], "mutually exclusive"),
    (["-ffc", "-o", "out"], "mutually exclusive"),
    (["-ff", "-o", "|cat"], "mutually exclusive"),
    (["-ff", "-o", "nowhere/out"], "cannot create 'nowhere/out.PID'"),
    (["--kill-on-exit", "-p", "2147483647"], "mutually exclusive"),
    (["--folow-forks"], "did you mean '--follow-forks'"),
    (["no-such-command"], "command not found"),
])
def test_a_mistake_is_named_before_anything_runs(tracer: Tracer, flags: list[str],
                                                 message: str) -> None:
    done = strace(tracer, *flags, "echo", "ran", status=1)
    assert re.fullmatch(r"strace: .*\n", done.stderr) and message in done.stderr
    assert done.stdout == ""


@host
def test_no_target_never_means_the_whole_system(tracer: Tracer) -> None:
    assert "must have PROG [ARGS] or -p PID" in strace(tracer, "-f", status=1).stderr
    assert "No such process" in strace(tracer, "-p", 2**31 - 1, status=1).stderr


@host
def test_the_manual_has_every_flag() -> None:
    listed = re.findall(r"^  (?:-(\w)(?:, )?| {4})(?:--([\w-]+))?", run([*STRACE, "-h"]).stdout,
                        re.M)
    flags = {f"-{letter}" if letter else f"--{name}" for letter, name in listed}
    manual = (ROOT / "docs/strace.md").read_text()
    assert len(flags) > 40
    assert {flag for flag in flags if not re.search(rf"[` ]{flag}\b", manual)} == set()
