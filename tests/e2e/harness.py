"""Runs the built calltap, and reads its traces back."""
import json
import os
import re
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CALLTAP_BUILD", ROOT / "build"))
CALLTAP = str(BUILD / "calltap")
GUEST = os.environ.get("CALLTAP_GUEST")
VMLINUX = Path("/run/guest/debug/vmlinux")
# Seconds. Only there to end a test that hangs.
PATIENCE = 180

Event = dict[str, Any]
Argument = str | int | Path

LINE = re.compile(
    r" *(?P<time>\d+\.\d{3}) \((?: *(?P<duration>\d+\.\d{3}) ms| {9})\): "
    r"(?P<comm>.*?)/(?P<tid>\d+) (?P<body>.*)"
)


def program(name: str) -> str:
    return str(BUILD / "tests" / "programs" / name)


@dataclass
class Line:
    time: float
    duration: float | None
    comm: str
    tid: int
    # With one space before the result.
    body: str


def parse_line(text: str) -> Line:
    match = LINE.fullmatch(text)
    assert match, f"not a trace line: {text!r}"
    duration = float(match["duration"]) if match["duration"] else None
    body = re.sub(r"\) {2,}= ", ") = ", match["body"])
    return Line(float(match["time"]), duration, match["comm"], int(match["tid"]), body)


@dataclass
class Trace:
    path: Path
    status: int
    stdout: str
    stderr: str

    def text(self) -> str:
        return self.path.read_text(encoding="ascii")

    def lines(self) -> list[Line]:
        return [parse_line(line) for line in self.text().splitlines()]

    def bodies(self) -> list[str]:
        return [line.body for line in self.lines()]

    def events(self, kind: str | None = None) -> list[Event]:
        return [event for event in read_events(self.path) if kind in (None, event["type"])]

    def calls(self, *names: str) -> list[Event]:
        return [call for call in self.events("syscall") if not names or call["name"] in names]


def read_events(path: Path) -> Iterator[Event]:
    """Leaves out a last line that is still being written."""
    with path.open(encoding="ascii") as lines:
        yield from (json.loads(line) for line in lines if line.endswith("\n"))


def run(command: Sequence[Argument], **options: Any) -> "subprocess.CompletedProcess[str]":
    options.setdefault("stdin", None if "input" in options else subprocess.DEVNULL)
    return subprocess.run(
        [str(word) for word in command],
        capture_output=True, text=True, errors="backslashreplace", timeout=PATIENCE, **options,
    )


def wait_until(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE / 2
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.02)


class Tracer:
    """Traces into files of one directory, and ends what it started."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.output = directory / "trace"
        self.started: list["subprocess.Popen[str]"] = []

    def text(self, *arguments: Argument, status: int = 0, prefix: Sequence[Argument] = (),
             **options: Any) -> Trace:
        options.setdefault("cwd", self.directory)
        done = run([*prefix, CALLTAP, "-o", self.output, *arguments], **options)
        assert done.returncode == status, done.stderr
        return Trace(self.output, done.returncode, done.stdout, done.stderr)

    def json(self, *arguments: Argument, **options: Any) -> Trace:
        return self.text("--format", "json", *arguments, **options)

    def spawn(self, *command: Argument, **options: Any) -> "subprocess.Popen[str]":
        for stream in ("stdin", "stdout", "stderr"):
            options.setdefault(stream, subprocess.PIPE)
        process = subprocess.Popen(
            [str(word) for word in command], cwd=self.directory, text=True, **options
        )
        self.started.append(process)
        return process

    def start(self, *arguments: Argument, **options: Any) -> "subprocess.Popen[str]":
        self.output.write_text("")
        return self.spawn(CALLTAP, "-o", self.output, *arguments, **options)

    def wait_for(self, pattern: str) -> None:
        wait_until(lambda: re.search(pattern, self.output.read_text()), f"the trace has {pattern}")

    def finish(self, process: "subprocess.Popen[str]", status: int = 0) -> Trace:
        stdout, stderr = process.communicate(timeout=PATIENCE)
        assert process.returncode == status, stderr
        return Trace(self.output, process.returncode, stdout, stderr)

    def last_trace(self) -> Trace:
        return Trace(self.output, 0, "", "")

    def close(self) -> None:
        for process in self.started:
            process.kill()
            process.wait()
            for stream in (process.stdin, process.stdout, process.stderr):
                if stream:
                    stream.close()
        self.output.unlink(missing_ok=True)


def marks(trace: Trace) -> list[int]:
    """The numbers that a scenario has passed to mark()."""
    return [call["args"]["offset"] for call in trace.calls("lseek") if call["args"]["fd"] == -1]


def read_line(process: "subprocess.Popen[str]") -> str:
    assert process.stdout
    return process.stdout.readline().strip()


def send_line(process: "subprocess.Popen[str]", line: object = "") -> None:
    assert process.stdin
    print(line, file=process.stdin, flush=True)


def status_field(pid: int, name: str) -> str:
    match = re.search(rf"^{name}:\s*(\S+)", Path(f"/proc/{pid}/status").read_text(), re.M)
    assert match
    return match[1]


def kernel_objects(pid: int) -> set[str]:
    """The BPF programs and maps that the process has open, such as "map:12"."""
    objects: set[str] = set()
    with suppress(FileNotFoundError, ProcessLookupError):
        for path in Path(f"/proc/{pid}/fdinfo").iterdir():
            objects |= set(map(":".join, re.findall(r"(prog|map)_id:\s*(\d+)", path.read_text())))
    return objects


def still_loaded(objects: set[str]) -> set[str]:
    done = run([program("loaded"), *objects], check=True)
    return set(done.stdout.split())


def wait_until_tracing(calltap: "subprocess.Popen[str]") -> None:
    """The writer is started last, and the main thread sleeps in poll only after that."""
    def is_tracing() -> bool:
        assert calltap.poll() is None, calltap.communicate()[1]
        tasks = Path(f"/proc/{calltap.pid}/task")
        # Threads that help it start come and go.
        with suppress(FileNotFoundError, ProcessLookupError):
            names = [(task / "comm").read_text() for task in tasks.iterdir()]
            return "calltap-write\n" in names and status_field(calltap.pid, "State") == "S"
        return False

    wait_until(is_tracing, "calltap has attached")
