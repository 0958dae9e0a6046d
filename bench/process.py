"""Starting and ending the programs under measurement."""

import os
import shlex
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import IO


class BenchError(Exception):
    """A failure whose message is all that the user needs."""


@dataclass(frozen=True)
class Job:
    command: Sequence[str]
    process: subprocess.Popen[bytes]
    log: IO[bytes]

    def output(self) -> str:
        # pread leaves alone the file position, which the job shares.
        return os.pread(self.log.fileno(), 1 << 20, 0).decode(errors="replace")

    def finish(self) -> None:
        if self.process.wait() != 0:
            raise self._failure("failed")

    def require_running(self) -> None:
        if self.process.poll() is not None:
            raise self._failure("ended early")

    def interrupt(self) -> None:
        """End the job as Ctrl-C would, and wait while it writes out what it has."""
        self.require_running()
        os.killpg(self.process.pid, signal.SIGINT)
        self.process.wait()

    def _failure(self, what: str) -> BenchError:
        summary = f"{shlex.join(self.command)} {what} with status {self.process.returncode}"
        return BenchError(f"{summary}:\n{self.output()}".rstrip())


@contextmanager
def started(command: Sequence[str]) -> Iterator[Job]:
    """Run a command in a process group of its own, which does not outlast the block."""
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, process_group=0
        ) as process,
    ):
        try:
            yield Job(command, process, log)
        finally:
            if process.returncode is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)


def run(*command: str) -> str:
    """Return what a command that must succeed prints."""
    with started(command) as job:
        job.finish()
        return job.output()
