"""What the tests of probes share."""
from pathlib import Path
from typing import Any

from harness import CALLTAP, ROOT, Argument, Trace, Tracer, run

SOURCES = ROOT / "tests/programs/probed"

Hit = tuple[str, dict[str, Any]]


def build(output: Path, compiler: str, source: str, *flags: Argument) -> Path:
    done = run([compiler, "-g", SOURCES / source, "-o", output, *flags], cwd=output.parent)
    assert done.returncode == 0, done.stderr
    return output


def marked(source: str, mark: str) -> str:
    """FILE:LINE of the line with that mark."""
    lines = (SOURCES / source).read_text().splitlines()
    return f"{source}:{next(i for i, line in enumerate(lines, 1) if f'mark: {mark} ' in line)}"


def options(*specs: str) -> list[str]:
    return [word for spec in specs for word in ("--probe", spec)]


def hits(trace: Trace) -> list[Hit]:
    assert not trace.events("lost")
    return [(hit["name"].removeprefix("probe:"), hit["args"]) for hit in trace.events("probe")]


def probe(tracer: Tracer, binary: Argument, *specs: str) -> list[Hit]:
    return hits(tracer.json("-x", binary, *options(*specs), binary))


def ask(*arguments: Argument, **keywords: Any) -> str:
    done = run([CALLTAP, "probe", *arguments], **keywords)
    assert done.returncode == 0, done.stderr
    return done.stdout


def refusal(tracer: Tracer, *arguments: Argument, status: int = 1) -> str:
    """The one line with which calltap stops, before it has started the command."""
    trace = tracer.text(*arguments, "echo", "started", status=status)
    assert trace.stdout == ""
    assert trace.stderr.count("\n") == 1
    return trace.stderr
