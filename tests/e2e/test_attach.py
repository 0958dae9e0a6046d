"""Tracing processes that already run."""
import re
import signal
import subprocess

import pytest

from harness import (Argument, Tracer, marks, program, read_line, send_line, status_field,
                     wait_until, wait_until_tracing)

TASKS = program("tasks")
Process = subprocess.Popen


def start_sleepers(tracer: Tracer) -> tuple["Process[str]", int]:
    target = tracer.spawn(TASKS, "sleepers")
    thread = int(read_line(target))
    wait_until(lambda: status_field(target.pid, "State") == "S", "the target sleeps")
    return target, thread


def attach(tracer: Tracer, *arguments: Argument) -> "Process[str]":
    calltap = tracer.start("--format", "json", "-e", "lseek", *arguments)
    wait_until_tracing(calltap)
    return calltap


def test_sleeping_calls_show_at_once_and_are_not_disturbed(tracer: Tracer) -> None:
    target, thread = start_sleepers(tracer)
    calltap = tracer.start("-p", target.pid)
    watched = r"\[\{ fd: 0<pipe:\[\d+\]>, events: IN \}\]"
    tracer.wait_for(rf"/{target.pid} p?poll\(ufds: {watched}.* \.\.\.")
    tracer.wait_for(rf"/{thread} epoll_p?wait\(epfd: 3<anon_inode:\[eventpoll\]>.* \.\.\.")
    send_line(target)
    text = tracer.finish(calltap).text()
    assert target.wait() == 0
    assert re.search(r"\[continued\]: p?poll\(ufds: \[.*revents: IN \}\].*\) += 1", text)
    assert len(re.findall(r"epoll_p?wait\(", text)) == 2


def test_detaching_leaves_the_target_asleep(tracer: Tracer) -> None:
    target, _ = start_sleepers(tracer)
    calltap = tracer.start("--format", "json", "-p", target.pid)
    wait_until_tracing(calltap)
    calltap.send_signal(signal.SIGINT)
    calls = tracer.finish(calltap).calls()
    assert [(call["ret"], call["unfinished"]) for call in calls] == [(None, True)] * 2
    send_line(target)
    assert target.wait() == 0


def test_one_thread(tracer: Tracer) -> None:
    target, thread = start_sleepers(tracer)
    calltap = attach(tracer, "-t", thread)
    send_line(target)
    assert marks(tracer.finish(calltap)) == [2]


@pytest.mark.parametrize("options, expected", [([], [1, 2, 3, 4]), (["--no-inherit"], [1, 2])])
def test_new_threads_and_children(tracer: Tracer, options: list[str], expected: list[int]) -> None:
    target, bystander = (tracer.spawn(TASKS, "family", "wait") for _ in range(2))
    assert read_line(target) == read_line(bystander) == "ready"
    calltap = attach(tracer, *options, "-p", target.pid)
    send_line(bystander)
    send_line(target)
    assert marks(tracer.finish(calltap)) == expected


def test_no_thread_is_missed_while_attaching(tracer: Tracer) -> None:
    target = tracer.spawn(program("load"), "thread_churn")
    assert read_line(target) == "ready"
    calltap = attach(tracer, "-p", target.pid)
    wait_until(lambda: tracer.output.read_text().count("lseek") > 50, "threads have come and gone")
    send_line(target)
    seen = marks(tracer.finish(calltap))
    assert seen == list(range(seen[0], int(read_line(target))))


def test_ends_with_the_last_of_several_targets(tracer: Tracer) -> None:
    first, second, left_out = (tracer.spawn(TASKS, "mark_on_request") for _ in range(3))
    assert {read_line(each) for each in (first, second, left_out)} == {"ready"}
    calltap = attach(tracer, "-p", f"{first.pid} {second.pid},{left_out.pid}",
                     "--filter-pids", left_out.pid)
    send_line(left_out, 3)
    first.communicate("1\n")
    tracer.wait_for('"exit"')
    assert calltap.poll() is None
    second.communicate("2\n")
    assert marks(tracer.finish(calltap)) == [1, 2]


@pytest.mark.host
def test_command_says_how_long_to_trace(tracer: Tracer) -> None:
    target, thread = start_sleepers(tracer)
    trace = tracer.json("-p", target.pid, "sh", "-c", "exit 3", status=3)
    assert {event["tid"] for event in trace.events()} == {target.pid, thread}


def test_delay(tracer: Tracer) -> None:
    calltap = tracer.start("-D", "3s", "-e", "lseek,read", TASKS, "mark_on_request")
    assert read_line(calltap) == "ready"
    send_line(calltap, 1)
    tracer.wait_for(r"read\(fd: 0<.* \.\.\.")
    send_line(calltap, 2)
    assert re.findall(r"offset: (\d+)", tracer.finish(calltap).text()) == ["2"]
