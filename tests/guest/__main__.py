"""The command line of scripts/guest."""

import argparse
import tempfile
from pathlib import Path

from .catalog import GUESTS
from .process import exit_with
from .qemu import Limits, run_in_guest


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="scripts/guest",
        description="Run a command as root in a QEMU guest, from the top of the checkout.",
    )
    parser.add_argument("--timeout", type=float, default=900, metavar="SECONDS",
                        help="limit on the boot and the command together (default: %(default)s)")
    parser.add_argument("--memory", type=int, default=2048, metavar="MIB",
                        help="the guest's memory, which also holds /tmp (default: %(default)s)")
    parser.add_argument("--cpus", type=int, default=2, metavar="N",
                        help="the guest's CPUs (default: %(default)s)")
    parser.add_argument("name", choices=GUESTS, metavar="NAME", help=", ".join(GUESTS))
    parser.add_argument("command", nargs=argparse.REMAINDER, metavar="COMMAND...")
    options = parser.parse_args()
    if not options.command:
        parser.error("name a command to run")

    limits = Limits(options.timeout, options.memory, options.cpus)
    with tempfile.TemporaryDirectory(prefix="calltap-guest-") as scratch:
        return run_in_guest(GUESTS[options.name], options.command, limits, Path(scratch))


if __name__ == "__main__":
    exit_with(main)
