"""Processes, threads, signals, and the order of their events."""
import os
import re
import resource
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import CALLTAP, GUEST, Tracer, marks, program, run

TASKS = program("tasks")
SECCOMP_KILL_THREAD, SECCOMP_TRAP, SECCOMP_ERRNO, SECCOMP_KILL = 0, 0x30000, 0x50000, 0x80000000


def test_first_and_last_calls_are_always_there(tracer: Tracer) -> None:
    def trace_once(number: int) -> None:
        directory = tracer.directory / str(number)
        directory.mkdir()
        first, *_, last, end = Tracer(directory).json("/bin/true").events()
        assert (first["name"], first["ret"]) == ("execve", 0)
        assert first["args"]["filename"] == "/bin/true"
        assert (last["name"], last["ret"]) == ("exit_group", None)
        assert (end["type"], end["status"]) == ("exit", 0)

    runs = 3 if GUEST else 1000 if os.environ.get("CALLTAP_TEST_ALL") else 50
    # Half of each run is spent waiting for the kernel.
    with ThreadPoolExecutor(1 if GUEST else 3) as pool:
        list(pool.map(trace_once, range(runs)))


def test_descendants_are_followed_past_the_commands_end(tracer: Tracer) -> None:
    assert marks(tracer.json("-e", "lseek", TASKS, "family")) == [1, 2, 3, 4]


def test_no_inherit_follows_threads_but_not_children(tracer: Tracer) -> None:
    assert marks(tracer.json("-e", "lseek", "--no-inherit", TASKS, "family")) == [1, 2]


@pytest.mark.parametrize("output", ["text", "json"])
def test_causes_come_before_their_effects(tracer: Tracer, output: str) -> None:
    rounds = 300 if GUEST else 5000
    lines = tracer.text("--format", output, TASKS, "take_turns", rounds).text().splitlines()
    turns = [(int(found[2]), found[1]) for line in lines
             if (found := re.search(r'\b(read|write)\b.*"turn-(\d+)"', line))]
    assert turns == [(turn, call) for turn in range(2 * rounds) for call in ("write", "read")]

    tids = [re.findall(r'(?:/|"tid":)(\d+)', line)[0] for line in lines]
    clone = next(index for index, line in enumerate(lines) if re.search(r"\bclone3?\b", line))
    assert set(tids[:clone + 1]) == {tids[0]} and len(set(tids)) == 2


def test_exec_from_a_thread(tracer: Tracer) -> None:
    trace = tracer.json("-e", "execve,lseek", TASKS, "exec_from_thread", TASKS, "family")
    first, second = trace.calls("execve")
    leader = first["pid"]
    assert second["ret"] == 0 and second["pid"] == leader and second["tid"] != leader
    assert marks(trace) == [1, 1, 2, 3, 4]
    assert [call["tid"] for call in trace.calls("lseek")][:2] == [second["tid"], leader]
    ends = [end.get("status", "superseded") for end in trace.events("exit") if end["tid"] == leader]
    assert ends == ["superseded", 0]
    assert not trace.stderr


def test_restarted_call(tracer: Tracer) -> None:
    events = tracer.json("-e", "read,lseek,*sigreturn", TASKS, "restarted_read").events()
    own = [event for event in events if event["tid"] == events[0]["tid"] and "name" in event]
    start = next(index for index, event in enumerate(own) if event["name"] == "lseek")
    interrupted, caught, returned, retried, _ = own[start + 1:]
    assert (interrupted["name"], interrupted["errno"]) == ("read", "ERESTARTSYS")
    assert (caught["name"], caught["info"]["code"]) == ("SIGUSR1", "SI_TKILL")
    assert returned["name"].endswith("sigreturn") and returned["ret"] is not None
    assert returned["args"] == {"mask": ["SIGWINCH"]}
    assert (retried["name"], retried["args"]["buf"]) == ("read", "again")


@pytest.mark.parametrize("name", ["SIGTERM", "SIGSEGV", "SIGKILL"])
def test_fatal_signal_shows_once_with_its_cause(tracer: Tracer, name: str) -> None:
    trace = tracer.json("-e", "kill", TASKS, "killed_child", signal.Signals[name].value)
    parent, child = map(int, trace.stdout.split())
    fatal, = [event for event in trace.events("signal") if event["pid"] == child]
    assert fatal["name"] == name
    if name == "SIGSEGV":
        assert (fatal["info"]["code"], fatal["info"]["addr"]) == ("SEGV_MAPERR", "0x1000")
    else:
        assert (fatal["info"]["code"], fatal["info"]["pid"]) == ("SI_USER", parent)
        assert trace.events()[0]["name"] == "kill"
    assert [end["signal"] for end in trace.events("exit") if end["pid"] == child] == [name] * 3

    notice, = [event for event in trace.events("signal") if event["pid"] == parent]
    assert notice["name"] == "SIGCHLD"
    assert (notice["info"]["pid"], notice["info"]["status"]) == (child, name)


@pytest.mark.parametrize("action, status, outcome", [
    (SECCOMP_ERRNO | 13, 0, [r"= -1 EACCES"]),
    (SECCOMP_TRAP, 0, [r"= \?$", r"--- SIGSYS \{ code: SECCOMP"]),
    (SECCOMP_KILL, -signal.SIGSYS, [r"= \?$", r"--- SIGSYS \{ code: SECCOMP"]),
    (SECCOMP_KILL_THREAD, 0, [r"= \?$", r"\+\+\+ killed by SIGSYS"]),
])
def test_call_denied_by_seccomp(tracer: Tracer, action: int, status: int,
                                outcome: list[str]) -> None:
    bodies = tracer.text("-e", "chdir", TASKS, "denied_call", action, status=status).bodies()
    # A thread that is killed on the spot leaves no moment to read its memory.
    argument = r"0x\w+" if action == SECCOMP_KILL_THREAD else '"/denied"'
    assert re.match(rf"chdir\(filename: {argument}\)", bodies[0])
    for body, pattern in zip(bodies, outcome):
        assert re.search(pattern, body)


def test_killed_thread_shows_though_its_process_ends_at_once(tracer: Tracer) -> None:
    runs = f'for run in $(seq 30); do "$0" denied_call {SECCOMP_KILL_THREAD} hurry; done'
    trace = tracer.json("-e", "chdir", "sh", "-c", runs, TASKS)
    killed = [end["tid"] for end in trace.events("exit") if end.get("signal") == "SIGSYS"]
    assert len(killed) == 30
    assert [call["tid"] for call in trace.calls("chdir")] == killed


def test_nested_pid_namespace_shows_calltaps_pids(tracer: Tracer) -> None:
    trace = tracer.json("-e", "getpid,execve,clone",
                        "unshare", "-pf", "sh", "-c", "/bin/true; echo $$")
    shell = [call for call in trace.calls("getpid") if call["comm"] == "sh"][0]
    assert (trace.stdout, shell["ret"]) == ("1\n", 1)
    assert len({call["pid"] for call in trace.calls("execve")}) == 3
    assert shell["pid"] == trace.calls("clone")[0]["ret"]


def test_calltap_in_a_pid_namespace(tracer: Tracer) -> None:
    trace = tracer.json("-e", "getpid,lseek", "sh", "-c", f"{TASKS} family; echo $$",
                        prefix=["unshare", "-pf"])
    assert trace.calls("getpid")[0]["pid"] == int(trace.stdout) < 100
    assert marks(trace) == [1, 2, 3, 4]


INSPECT = """
import os, re, resource
print(sorted(os.listdir("/proc/self/fd")), sorted(os.environ.items()))
print(re.findall(r"^(?:Sig[BIC]|Cpus_allowed:|Umask|Tracer|NoNew|Seccomp|Cap).*",
                 open("/proc/self/status").read(), re.M))
print(open("/proc/self/limits").read(), os.nice(0), os.sched_getscheduler(0), os.getpgrp())
"""


def test_command_starts_as_it_would_untraced(tracer: Tracer) -> None:
    def be_unusual() -> None:
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR2])
        resource.setrlimit(resource.RLIMIT_NOFILE, (200, 300))
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
        os.nice(3)
        os.close(0)

    command = [sys.executable, "-c", INSPECT]
    untraced = run(command, preexec_fn=be_unusual)
    assert "SigBlk" in untraced.stdout
    assert tracer.text("-e", "exit", *command, preexec_fn=be_unusual).stdout == untraced.stdout


@pytest.mark.host
def test_calltap_can_trace_calltap(tracer: Tracer) -> None:
    trace = tracer.json("-e", "lseek", CALLTAP, "-e", "lseek", TASKS, "family")
    assert marks(trace) == [1, 2, 3, 4]
    assert len(re.findall(r"lseek\(fd: -1", trace.stderr)) == 4
