"""The processes and files of one part of the soak, which go away with it."""
import os
import select
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

from harness import PATIENCE, Argument

Process: TypeAlias = "subprocess.Popen[str]"


class Failure(Exception):
    pass


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Failure(complaint)


class Scene:
    def __enter__(self) -> "Scene":
        self.temporary = tempfile.TemporaryDirectory(prefix="calltap-soak-")
        self.directory = Path(self.temporary.name)
        self.spool = self.directory / "spool"
        self.spool.mkdir()
        # Its group holds all that is started here, and lasts until the end, so its id is safe.
        self.anchor = subprocess.Popen(["cat"], stdin=subprocess.PIPE, process_group=0)
        self.started: list[Process] = []
        return self

    def __exit__(self, *_: object) -> None:
        os.killpg(self.anchor.pid, signal.SIGKILL)
        for process in [*self.started, self.anchor]:
            with suppress(BrokenPipeError), process:
                pass
        self.temporary.cleanup()

    def start(self, *command: Argument, **options: Any) -> Process:
        for stream in ("stdin", "stdout", "stderr"):
            options.setdefault(stream, subprocess.PIPE)
        process = subprocess.Popen(
            [str(word) for word in command], cwd=self.directory, text=True,
            env={**os.environ, "TMPDIR": str(self.spool)}, process_group=self.anchor.pid, **options)
        self.started.append(process)
        return process

    def start_reader(self, *command: Argument, **options: Any) -> tuple[Process, int]:
        """Also returns the fd that writes to it, for the caller to close."""
        read_end, write_end = os.pipe()
        reader = self.start(*command, stdin=read_end, **options)
        os.close(read_end)
        return reader, write_end


def next_line(process: Process, what: str) -> str:
    """For a process that writes one line, and no other until it is told to."""
    assert process.stdout
    require(select.select([process.stdout], [], [], PATIENCE)[0], f"{what} is stuck")
    return process.stdout.readline().strip()


def finish(process: Process, what: str) -> tuple[str, str]:
    """Closes its input, and returns its output and its errors."""
    try:
        return process.communicate(timeout=PATIENCE)
    except subprocess.TimeoutExpired:
        raise Failure(f"{what} does not end") from None
