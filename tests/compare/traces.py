"""Traces one run of a program with both tracers at once, and lines the two traces up.

calltap traces strace and what strace starts. Both see the very same calls, so addresses, pids,
times and random bytes need no masks: they must be equal too.
"""
import re
import subprocess
from collections import defaultdict
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import zip_longest
from pathlib import Path

UNFINISHED = re.compile(r" <(unfinished|pid changed to \d+) \.\.\.>$")
PADDING = re.compile(r"\) += ")
RESUMED = re.compile(r"(\[\w+\] )?<\.\.\. \w+ resumed>")


class Joined(str):
    """The halves of a call, put together. Its result is not in the column that it would be in."""


@dataclass
class Comparison:
    equal: int = 0
    # strace's line and calltap's. One is empty where the other tracer has no such line.
    differences: list[tuple[str, str]] = field(default_factory=list)

    def add(self, other: "Comparison") -> None:
        self.equal += other.equal
        self.differences += other.differences

    @property
    def total(self) -> int:
        return self.equal + len(self.differences)


def lines_by_thread(path: Path) -> dict[str, list[str]]:
    """Joins the halves of calls, since where a call is cut depends on timing."""
    threads: dict[str, list[str]] = defaultdict(list)
    halves: dict[str, int] = {}
    tid = ""
    for line in path.read_text(errors="backslashreplace").splitlines():
        if found := re.match(r"(\d+)(<.*?>)? +", line):
            tid, line = found[1], line[found.end():]
        own = threads[tid]
        if RESUMED.match(line) and tid in halves:
            index = halves.pop(tid)
            own[index] = Joined(own[index] + RESUMED.sub("", line, 1))
            continue
        if UNFINISHED.search(line):
            halves[tid] = len(own)
        own.append(UNFINISHED.sub("", line))
    return threads


def call_name(line: str) -> str:
    return re.split(r"[({]", line, maxsplit=1)[0]


def are_equal(expected: str, actual: str) -> bool:
    if isinstance(expected, Joined) or isinstance(actual, Joined):
        return PADDING.sub(") = ", expected) == PADDING.sub(") = ", actual)
    return expected == actual


def compare_thread(expected: list[str], actual: list[str], comparison: Comparison) -> None:
    names = [list(map(call_name, lines)) for lines in (expected, actual)]
    if names[0] == names[1]:
        spans = [(0, len(expected), 0, len(actual))]
    else:
        spans = [span[1:] for span in SequenceMatcher(None, *names, autojunk=False).get_opcodes()]
    for start, end, other_start, other_end in spans:
        for pair in zip_longest(expected[start:end], actual[other_start:other_end], fillvalue=""):
            if are_equal(*pair):
                comparison.equal += 1
            else:
                comparison.differences.append(pair)


def compare(calltap: str, strace: str, flags: list[str], command: list[str],
            scratch: Path) -> Comparison:
    ours, theirs, work = scratch / "calltap.txt", scratch / "strace.txt", scratch / "work"
    work.mkdir()
    flags = ["-f", *flags]
    subprocess.run([calltap, "strace", *flags, "-o", ours, strace, *flags, "-o", theirs, *command],
                   cwd=work, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, timeout=900)
    actual, comparison = lines_by_thread(ours), Comparison()
    for index, (tid, lines) in enumerate(lines_by_thread(theirs).items()):
        own = actual[tid]
        # What strace's child does before it runs the program is only in calltap's trace.
        names = list(map(call_name, own))
        if index == 0 and call_name(lines[0]) == "execve" and "execve" in names:
            own = own[names.index("execve"):]
        compare_thread(lines, own, comparison)
    return comparison
