"""Each program in tests/programs/calls makes syscalls and prints the lines that it expects."""
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest

from harness import GUEST, ROOT, Line, Tracer, program

FAMILIES = sorted(
    source.stem for source in (ROOT / "tests/programs/calls").glob("*.c") if source.stem != "expect"
)
MARKER = "close(fd: -7777)"
CONTINUED = " ... [continued]: "
TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|(?<=\d)<[^>]*>|, |.')
# Runs each program of the directory $0 in the directory of its name.
DRIVER = """
for place; do
    cd "$place"
    "$0/${place##*/}" >"$place.stdout" 2>"$place.stderr"
    echo $? >"$place.status"
done
"""
FIRST_PSEUDO_NUMBER = 512
MADE_ONLY_IN_GUESTS = {"sync", "vhangup"}


def split_call(body: str) -> tuple[str, dict[str, str], str]:
    """Gives the name, the arguments by their names, and what follows them."""
    name, rest = body.split("(", 1)
    arguments, depth = [""], 0
    for token in TOKEN.finditer(rest):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if depth < 0:
            break
        if token[0] == ", " and not depth:
            arguments.append("")
        else:
            arguments[-1] += token[0]
    named = dict(argument.split(": ", 1) for argument in arguments if argument)
    return name, named, rest[token.end():]


def rejoin(begun: str, continued: str, expected: str) -> str:
    """The line that a call would have had if it had not been shown as begun."""
    name, inputs, _ = split_call(begun)
    _, outputs, result = split_call(continued.removeprefix(CONTINUED))
    values = inputs | outputs
    for key in inputs.keys() & outputs.keys():
        if f"{key}: {inputs[key]} => " in expected:
            values[key] = f"{inputs[key]} => {outputs[key]}"
    # An output that the call did not write is in neither half.
    for key, address in re.findall(r", (\w+): (0x\w+)(?=, |\) =)", expected):
        if f"{key}: " not in begun + continued:
            values[key] = address
    ordered = sorted(values, key=lambda key: re.split(rf"(?:\(|, ){key}: ", expected)[0])
    return f"{name}({', '.join(f'{key}: {values[key]}' for key in ordered)}){result}"


def marked_calls(lines: list[Line]) -> Iterator[list[str]]:
    """The one or two lines of each call that follows a marker."""
    for index, line in enumerate(lines):
        if line.body.startswith(MARKER):
            own = (later.body for later in lines[index + 1:] if later.tid == line.tid)
            first = next(body for body in own if body[0].isalpha() or body[0] == "_")
            if first.endswith(") ..."):
                yield [first, next(body for body in own if body.startswith(CONTINUED))]
            else:
                yield [first]


@dataclass
class Run:
    """What one program did."""
    directory: Path
    calls: list[list[str]]

    def output(self, stream: str) -> str:
        return self.directory.with_suffix(f".{stream}").read_text(errors="backslashreplace")


def trace_families(directory: Path, programs: str) -> dict[str, Run]:
    """Starting calltap takes seconds in a guest, so one trace holds all the programs."""
    if os.geteuid():
        pytest.skip("tracing needs root")
    places = {family: directory / family for family in FAMILIES}
    for place in places.values():
        place.mkdir()
    lines = Tracer(directory).text("sh", "-c", DRIVER, program(programs), *places.values()).lines()
    bodies = [line.body for line in lines]
    starts = [
        next(index for index, body in enumerate(bodies) if body.startswith(entry))
        for entry in (f'chdir(filename: "{place}")' for place in places.values())
    ]
    return {
        family: Run(places[family], list(marked_calls(lines[start:end])))
        for family, start, end in zip(FAMILIES, starts, [*starts[1:], len(lines)])
    }


@pytest.fixture(scope="session")
def native(tmp_path_factory: pytest.TempPathFactory) -> dict[str, Run]:
    return trace_families(tmp_path_factory.mktemp("native"), "calls")


@pytest.fixture(scope="session")
def i386(tmp_path_factory: pytest.TempPathFactory) -> dict[str, Run]:
    assert Path(program("calls-i386/io")).exists(), "install gcc-multilib, and set up a new build"
    return trace_families(tmp_path_factory.mktemp("i386"), "calls-i386")


def check(run: Run) -> None:
    assert run.output("status") == "0\n", run.output("stderr")
    expectations = run.output("stdout").splitlines()
    assert expectations
    wrong = []
    for expected, call in zip(expectations, run.calls):
        actual = rejoin(call[0], call[1], expected) if len(call) == 2 else call[0]
        if not re.fullmatch(".*".join(map(re.escape, expected.split("<*>"))), actual):
            wrong.append(f"expected {expected}\n     got {actual}")
    if wrong:
        pytest.fail("\n".join(wrong), pytrace=False)
    assert len(run.calls) == len(expectations)


def traced_names(runs: dict[str, Run]) -> set[str]:
    return {call[0].split("(")[0] for run in runs.values() for call in run.calls}


@pytest.mark.parametrize("family", FAMILIES)
def test_lines_are_as_expected(native: dict[str, Run], family: str) -> None:
    check(native[family])


@pytest.mark.x86_64
@pytest.mark.parametrize("family", FAMILIES)
def test_i386_lines_are_as_expected(i386: dict[str, Run], family: str) -> None:
    check(i386[family])


@pytest.mark.x86_64
def test_i386_makes_its_multiplexed_and_split_calls(i386: dict[str, Run]) -> None:
    """The programs leave a call out where its number is not defined, which would go unnoticed."""
    assert traced_names(i386) >= {
        "socketcall", "send", "recv", "ipc", "semop", "pread64", "_llseek", "ftruncate64",
        "fallocate",
    }


@pytest.mark.x86_64
def test_every_call_is_made(native: dict[str, Run]) -> None:
    rows = re.findall(r"^\t(\w+) +(\d+) ", (ROOT / "syscalls/numbers.def").read_text(), re.M)
    names = {name for name, number in rows if int(number) < FIRST_PSEUDO_NUMBER}
    assert names - traced_names(native) == (set() if GUEST else MADE_ONLY_IN_GUESTS)
