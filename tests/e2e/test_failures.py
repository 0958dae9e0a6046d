"""Bad input, lost outputs, signals to calltap, and a verifier that says no."""
import os
import pty
import shutil
import signal
import subprocess
import tempfile
import termios
from fcntl import ioctl
from pathlib import Path

import pytest

from harness import CALLTAP, Tracer, marks, program, read_line, run

TASKS = program("tasks")
NO_SUCH_PID = "4194305"


def assert_refused(done: "subprocess.CompletedProcess[str]", status: int, *phrases: str) -> None:
    line, = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (status, "")
    assert line.startswith("calltap: ")
    for phrase in phrases:
        assert phrase in line


@pytest.mark.host
@pytest.mark.parametrize("options, status, phrase", [
    (["-e", "opneat"], 2, "did you mean 'openat'?"),
    (["-e", "%netwrok"], 2, "did you mean '%network'?"),
    (["-e", "nothing*"], 2, "no syscall matches"),
    (["-e", ""], 2, "-e needs a list"),
    (["--max-event-count=3"], 2, "did you mean '--max-events'?"),
    (["--failure=yes"], 2, "takes no value"),
    (["-Q"], 2, "unknown option '-Q'"),
    (["--max-events", "0"], 2, "a whole number from 1"),
    (["--duration", "-1"], 2, "takes milliseconds"),
    (["--string-limit", "9G"], 2, "at most 8M"),
    (["-m", "4X"], 2, "a size such as"),
    (["--format", "xml"], 2, "takes text|json|strace"),
    (["--run-as", "no-such-user"], 2, "there is no user"),
    (["-p", "one"], 2, "takes ids"),
    (["-p", NO_SUCH_PID], 1, f"there is no process {NO_SUCH_PID}"),
    (["-t", NO_SUCH_PID], 1, f"there is no thread {NO_SUCH_PID}"),
])
def test_bad_options(options: list[str], status: int, phrase: str) -> None:
    assert_refused(run([CALLTAP, *options, "echo", "started"]), status, phrase)


@pytest.mark.parametrize("options, phrase", [
    (["-u", "no-such-user"], "there is no user"),
    (["-G", "no-such-cgroup"], "there is no cgroup"),
    (["-C", "999"], "CPU 999 is not online"),
])
def test_wide_targets_that_do_not_exist(guest: Tracer, options: list[str], phrase: str) -> None:
    assert_refused(run([CALLTAP, *options, "echo", "started"]), 1, phrase)


@pytest.mark.host
def test_commands_that_cannot_run(tmp_path: Path) -> None:
    earlier = tmp_path / "earlier"
    earlier.write_text("an earlier trace")
    assert_refused(run([CALLTAP, "-o", earlier, "no-such-command"]), 127, "command not found")
    assert_refused(run([CALLTAP, earlier]), 126, "Permission denied")
    assert_refused(run([CALLTAP, tmp_path]), 126, "Is a directory")
    assert_refused(run([CALLTAP, "--"]), 2, "a command must follow")
    assert earlier.read_text() == "an earlier trace"


@pytest.mark.host
def test_missing_interpreter(tracer: Tracer) -> None:
    script = tracer.directory / "script"
    script.write_text("#!/no/such/interpreter\n")
    script.chmod(0o755)
    assert_refused(run([CALLTAP, "-o", tracer.output, script]), 127, "interpreter")


@pytest.mark.host
def test_output_that_cannot_be_opened(tracer: Tracer) -> None:
    assert_refused(run([CALLTAP, "-o", "/no/such/dir/trace", "echo", "started"]), 1,
                   "/no/such/dir/trace", "No such file")


@pytest.mark.host
def test_output_that_is_the_command(tmp_path: Path) -> None:
    command = Path(shutil.copy("/bin/echo", tmp_path))
    assert_refused(run([CALLTAP, "-o", "echo", command, "started"], cwd=tmp_path), 2, "overwrite")
    assert command.read_bytes() == Path("/bin/echo").read_bytes()


@pytest.mark.host
def test_no_privilege() -> None:
    with tempfile.TemporaryDirectory() as public:
        os.chmod(public, 0o755)
        copy = shutil.copy(CALLTAP, public)
        user = {"user": "nobody"} if not os.geteuid() else {}
        assert_refused(run([copy, "echo", "started"], **user), 1, "sudo calltap")
        doctor = run([copy, "doctor"], **user)
    assert doctor.returncode == 1 and "missing privilege" in doctor.stdout


@pytest.mark.host
def test_no_btf(tracer: Tracer) -> None:
    hide = 'mount -t tmpfs none /sys/kernel/btf && exec "$@"'
    assert_refused(run(["unshare", "-m", "sh", "-c", hide, "sh", CALLTAP, "echo", "started"]), 1,
                   "CONFIG_DEBUG_INFO_BTF")


def test_doctor(tracer: Tracer) -> None:
    done = run([CALLTAP, "doctor"])
    assert (done.returncode, done.stderr) == (0, "")
    assert "ok      programs" in done.stdout and "ok      tracepoints" in done.stdout


@pytest.mark.host
def test_help_version_and_list() -> None:
    assert "calltap --help" in run([CALLTAP]).stdout
    assert "--string-limit" in run([CALLTAP, "--help"], check=True).stdout
    assert run([CALLTAP, "--version"], check=True).stdout.startswith("calltap 0.")
    listed = run([CALLTAP, "list", "openat*"], check=True).stdout.splitlines()
    assert [line.split()[0] for line in listed] == ["openat", "openat2"]
    assert "(dfd, filename, flags, mode) %file %desc" in listed[0]
    assert "\n%network " in run([CALLTAP, "list"], check=True).stdout


@pytest.mark.host
def test_exit_status_is_the_commands(tracer: Tracer) -> None:
    assert tracer.text("sh", "-c", "exit 7", status=7).bodies()[-1] == "+++ exited with 7 +++"
    killed = tracer.text("sh", "-c", "kill -USR1 $$", status=-signal.SIGUSR1)
    assert killed.bodies()[-1] == "+++ killed by SIGUSR1 +++"


SURVIVOR = ["sh", "-c", "sleep 0.5; ls / >/dev/null; echo unharmed; exit 9"]


@pytest.mark.host
def test_full_disk(tracer: Tracer) -> None:
    done = run([CALLTAP, "-o", "/dev/full", *SURVIVOR])
    assert (done.returncode, done.stdout) == (9, "unharmed\n")
    assert done.stderr.count("No space left on device; tracing has stopped") == 1


@pytest.mark.host
def test_closed_pipe(tracer: Tracer) -> None:
    read_end, write_end = os.pipe()
    calltap = tracer.spawn(CALLTAP, "-o", f"/dev/fd/{write_end}", *SURVIVOR, pass_fds=[write_end])
    os.read(read_end, 1)
    os.close(read_end)
    os.close(write_end)
    done = tracer.finish(calltap, status=9)
    assert done.stdout == "unharmed\n" and "Broken pipe; tracing has stopped" in done.stderr


@pytest.mark.host
@pytest.mark.parametrize("sender", ["terminal", "group", "process"])
def test_interrupt_reaches_the_command_once(tracer: Tracer, sender: str) -> None:
    master, slave = pty.openpty()
    calltap = tracer.start("--format", "json", TASKS, "count_interrupts", stdin=slave,
                           start_new_session=True,
                           preexec_fn=lambda: ioctl(0, termios.TIOCSCTTY, 0))
    assert read_line(calltap) == "ready"
    if sender == "terminal":
        os.write(master, b"\3")
    else:
        (os.killpg if sender == "group" else os.kill)(calltap.pid, signal.SIGINT)
    trace = tracer.finish(calltap, status=41)
    assert [event["name"] for event in trace.events("signal")] == ["SIGINT"]
    assert marks(trace) == [1]
    os.close(master)
    os.close(slave)


def sabotaged(name: str, **more: str) -> dict[str, str]:
    return {**os.environ, "LD_PRELOAD": program("sabotage.so"), "SABOTAGE": name, **more}


@pytest.mark.host
def test_rejected_handler_costs_only_its_own_detail(tracer: Tracer) -> None:
    trace = tracer.json(TASKS, "family", env=sabotaged("on_signal_sent"))
    line, = trace.stderr.splitlines()
    assert "R9 !read_ok" in line and "without ignored and fatal signals" in line
    assert marks(trace) == [1, 2, 3, 4] and not trace.events("signal")
    assert "0: (bf) r0 = r9" in tracer.json("-v", "true", env=sabotaged("on_signal_sent")).stderr


@pytest.mark.host
@pytest.mark.parametrize("rounds, filename", [("1", "/etc/passwd"), ("2", "0x")])
def test_rejected_syscall_hook_sheds_detail(tracer: Tracer, rounds: str, filename: str) -> None:
    trace = tracer.json("cat", "/etc/passwd", env=sabotaged("_enter", SABOTAGE_ROUNDS=rounds))
    assert len(trace.stderr.splitlines()) == 1
    assert trace.calls("openat")[-1]["args"]["filename"].startswith(filename)
    assert not any("fds" in call for call in trace.calls())


@pytest.mark.host
def test_rejected_essential_handler(tracer: Tracer) -> None:
    assert_refused(run([CALLTAP, "echo", "started"], env=sabotaged("on_fork")), 1, "R9 !read_ok")
