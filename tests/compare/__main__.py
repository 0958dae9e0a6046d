"""Runs programs under strace and calltap, and shows the lines that differ. Needs root."""
import argparse
import os
import shlex
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from .programs import GUEST_PROGRAMS, PROGRAMS
from .traces import Comparison, call_name, compare

ROOT = Path(__file__).resolve().parents[2]
SHOWN_WIDTH = 260


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tests/compare/run", description=__doc__)
    parser.add_argument("--calltap", default=str(ROOT / "build/calltap"), metavar="PATH")
    parser.add_argument("--strace", default=os.environ.get("STRACE", "strace"), metavar="PATH",
                        help="the reference (default: $STRACE, or strace)")
    parser.add_argument("--flags", type=shlex.split, default=[], help="for both: --flags='-v -y'")
    parser.add_argument("--examples", type=int, default=2, metavar="N",
                        help="differences shown for each syscall (default: 2)")
    parser.add_argument("--only", metavar="NAME,...", help=f"of: {' '.join(PROGRAMS)}")
    parser.add_argument("command", nargs=argparse.REMAINDER,
                        help="a command to run instead of those, in an empty directory")
    return parser.parse_args()


def chosen_commands(arguments: argparse.Namespace) -> dict[str, list[str]]:
    if arguments.command:
        program = shutil.which(arguments.command[0]) or sys.exit("no such command")
        return {Path(program).name: [os.path.abspath(program), *arguments.command[1:]]}
    programs = PROGRAMS | (GUEST_PROGRAMS if "CALLTAP_GUEST" in os.environ else {})
    names = arguments.only.split(",") if arguments.only else list(programs)
    for name in names:
        if name not in programs:
            sys.exit(f"no program is called {name} here")
        if not shutil.which(name):
            print(f"{name}: not installed (see tests/compare/packages.txt)")
    return {name: ["sh", "-c", programs[name]] for name in names if shutil.which(name)}


def print_difference(expected: str, actual: str) -> None:
    """Long lines are shown from just before where they part."""
    common = len(os.path.commonprefix([expected, actual]))
    start = common - SHOWN_WIDTH // 3 if common > SHOWN_WIDTH * 2 // 3 else 0
    for label, line in (("strace ", expected), ("calltap", actual)):
        print(f"  {label} {'...' if start else ''}{line[start:start + SHOWN_WIDTH]}")


def print_share(name: str, comparison: Comparison) -> None:
    share = 100 * comparison.equal / max(comparison.total, 1)
    print(f"{name:14}{comparison.equal:8} of {comparison.total:8} lines equal {share:7.2f}%")


def main() -> None:
    arguments = parse_arguments()
    strace = shutil.which(arguments.strace) or sys.exit("strace is not installed")
    overall = Comparison()
    for name, command in chosen_commands(arguments).items():
        with tempfile.TemporaryDirectory() as scratch:
            comparison = compare(os.path.abspath(arguments.calltap), os.path.abspath(strace),
                                 arguments.flags, command, Path(scratch))
        print_share(name, comparison)
        overall.equal += comparison.equal
        overall.differences += comparison.differences

    counts = Counter(call_name(theirs or ours) for theirs, ours in overall.differences)
    for name, count in counts.most_common():
        print(f"{name}: {count} differ")
        own = [pair for pair in overall.differences if call_name(pair[0] or pair[1]) == name]
        for pair in list(dict.fromkeys(own))[:arguments.examples]:
            print_difference(*pair)
    print_share("all", overall)


main()
