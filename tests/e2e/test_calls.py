"""Each program in tests/programs/calls makes syscalls and prints the lines that it expects."""
import re
from collections.abc import Iterator

import pytest

from harness import ROOT, Line, Tracer, program

FAMILIES = sorted(
    source.stem for source in (ROOT / "tests/programs/calls").glob("*.c") if source.stem != "expect"
)
MARKER = "close(fd: -7777)"
CONTINUED = " ... [continued]: "
TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|(?<=\d)<[^>]*>|, |.')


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


def check_family(tracer: Tracer, path: str) -> None:
    work = tracer.directory / "work"
    work.mkdir()
    trace = tracer.text(path, cwd=work)
    expectations = trace.stdout.splitlines()
    calls = list(marked_calls(trace.lines()))
    assert expectations
    wrong = []
    for expected, call in zip(expectations, calls):
        actual = rejoin(call[0], call[1], expected) if len(call) == 2 else call[0]
        if not re.fullmatch(".*".join(map(re.escape, expected.split("<*>"))), actual):
            wrong.append(f"expected {expected}\n     got {actual}")
    assert not wrong, "\n" + "\n".join(wrong)
    assert len(calls) == len(expectations)


@pytest.mark.parametrize("family", FAMILIES)
def test_lines_are_as_expected(tracer: Tracer, family: str) -> None:
    check_family(tracer, program(f"calls/{family}"))
