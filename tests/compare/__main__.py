"""Runs programs under strace and calltap, and shows the lines that differ. Needs root."""
import argparse
import os
import re
import shlex
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from .programs import GUEST_PROGRAMS, PROGRAMS
from .reference import VERSION, fetch_strace
from .sweep import write_calls
from .traces import Comparison, call_name, compare

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CALLTAP_BUILD", ROOT / "build"))
SHOWN_WIDTH = 260


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tests/compare/run", description=__doc__)
    parser.add_argument("--calltap", default=BUILD / "calltap", metavar="PATH")
    parser.add_argument("--strace", metavar="PATH",
                        help=f"the reference (default: {VERSION}, fetched with micromamba)")
    parser.add_argument("--flags", type=shlex.split, default=[], help="for both: --flags='-v -y'")
    parser.add_argument("--examples", type=int, default=2, metavar="N",
                        help="kinds of difference shown for each syscall (default: 2)")
    parser.add_argument("--calls", action="store_true",
                        help="run the programs of tests/programs/calls instead of real ones")
    parser.add_argument("--sweep", action="store_true",
                        help="pretend to make every x86-64 call, with each command and flag")
    parser.add_argument("--only", metavar="NAME,...", help=f"of: {' '.join(PROGRAMS)}")
    parser.add_argument("command", nargs=argparse.REMAINDER,
                        help="a command to run instead, in an empty directory")
    return parser.parse_args()


def find_program(name: str) -> str:
    return os.path.abspath(shutil.which(name) or sys.exit(
        f"{name} is not installed: tests/compare/packages.txt lists what the comparison needs"))


def known_commands(wants_calls: bool) -> dict[str, list[str]]:
    """By the program that each needs."""
    if wants_calls:
        built = sorted((BUILD / "tests/programs/calls").iterdir())
        # A task can have only one ptracer.
        return {path.name: [str(path)] for path in built
                if not path.suffix and path.name != "ptrace"}
    scripts = PROGRAMS | (GUEST_PROGRAMS if "CALLTAP_GUEST" in os.environ else {})
    return {name: ["sh", "-c", script] for name, script in scripts.items()}


def chosen_commands(arguments: argparse.Namespace, scratch: Path) -> dict[str, list[str]]:
    if arguments.sweep:
        write_calls(scratch / "calls")
        return {"sweep": [str(BUILD / "tests/programs/pretend"), str(scratch / "calls")]}
    if arguments.command:
        program = find_program(arguments.command[0])
        return {Path(program).name: [program, *arguments.command[1:]]}
    commands = known_commands(arguments.calls)
    names = arguments.only.split(",") if arguments.only else list(commands)
    for name in names:
        if name not in commands:
            sys.exit(f"no program is called {name} here")
        if not arguments.calls:
            find_program(name)
    return {name: commands[name] for name in names}


def kind_of(expected: str, actual: str) -> tuple[str, ...]:
    """The words around where two lines part, without their numbers."""
    common = len(os.path.commonprefix([expected, actual]))
    return tuple(re.sub(r"0x\w+|\d+", "0", line[max(common - 12, 0):])[:24]
                 for line in (expected, actual))


def print_difference(expected: str, actual: str) -> None:
    """Long lines are shown from just before where they part."""
    common = len(os.path.commonprefix([expected, actual]))
    start = common - SHOWN_WIDTH // 3 if common > SHOWN_WIDTH * 2 // 3 else 0
    for label, line in (("strace ", expected), ("calltap", actual)):
        print(f"  {label} {'...' if start else ''}{line[start:start + SHOWN_WIDTH]}")


def print_share(name: str, comparison: Comparison) -> None:
    share = 10000 * comparison.equal // max(comparison.total, 1) / 100
    print(f"{name:16}{comparison.equal:8} of {comparison.total:8} lines equal {share:7.2f}%",
          flush=True)


def main() -> None:
    arguments = parse_arguments()
    if not arguments.strace:
        find_program("micromamba")
    strace = find_program(arguments.strace or str(fetch_strace()))
    overall = Comparison()
    with tempfile.TemporaryDirectory() as scratch:
        for name, command in chosen_commands(arguments, Path(scratch)).items():
            comparison = compare(find_program(arguments.calltap), strace, arguments.flags,
                                 command, Path(tempfile.mkdtemp(dir=scratch)))
            print_share(name, comparison)
            overall.add(comparison)

    counts = Counter(call_name(theirs or ours) for theirs, ours in overall.differences)
    for name, count in counts.most_common():
        print(f"{name}: {count} differ")
        own = [pair for pair in overall.differences if call_name(pair[0] or pair[1]) == name]
        for pair in list({kind_of(*pair): pair for pair in own}.values())[:arguments.examples]:
            print_difference(*pair)
    print_share("all", overall)


main()
