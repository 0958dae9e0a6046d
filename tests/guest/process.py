"""Running host programs, and reporting the rig's own failures."""

import shlex
import signal
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

# As with env and timeout, so that it stands apart from the statuses of a guest's command.
RIG_FAILURE_STATUS = 125


class RigError(Exception):
    """A failure whose message is all that the user needs."""


def note(message: str) -> None:
    print(f"guest: {message}", file=sys.stderr, flush=True)


def run(*command: str | Path, cwd: Path | None = None, stdin: str = "") -> str:
    """Return the command's output, or raise a RigError that holds it."""
    result = subprocess.run(command, cwd=cwd, input=stdin, capture_output=True, text=True)
    if result.returncode != 0:
        line = shlex.join(map(str, command))
        raise RigError(f"{line} failed:\n{result.stdout}{result.stderr}".rstrip())
    return result.stdout


def exit_with(main: Callable[[], int]) -> NoReturn:
    """Run an entry point so that errors print plainly and signals still clean up."""
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        sys.exit(main())
    except (RigError, OSError) as error:
        note(str(error))
        sys.exit(RIG_FAILURE_STATUS)
