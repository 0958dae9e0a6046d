"""calltap's options and commands, each beside what it should come close to or beat."""

import os
import time
from collections.abc import Mapping, Sequence
from statistics import median

from .process import run, started
from .report import memory_cell, print_table, ratio_cell
from .settings import SETTLE_SECONDS, Settings
from .timed import REST_SECONDS, run_timed

DD_BYTES = 500_000
PROBE_HITS = 200_000
LIBC = "/lib/x86_64-linux-gnu/libc.so.6".replace("x86_64", os.uname().machine)


def dd_command(count: int, block_size: str = "1") -> list[str]:
    return ["dd", "if=/dev/zero", "of=/dev/null", f"bs={block_size}", f"count={count}"]


def _print(title: str, timings: Mapping[str, Sequence[tuple[float, int]]]) -> None:
    """The first is the yardstick."""
    seconds = {name: [taken for taken, _ in runs] for name, runs in timings.items()}
    first = next(iter(seconds))
    print_table(title, ("", "median s", "range s", f"/ {first}", "peak RSS"), [
        (
            name,
            f"{median(values):.3f}",
            f"{min(values):.3f} to {max(values):.3f}",
            ratio_cell(median(values), median(seconds[first])),
            memory_cell(max(peak for _, peak in timings[name])),
        )
        for name, values in seconds.items()
    ])


def _compare(settings: Settings, title: str, commands: Mapping[str, Sequence[str]]) -> None:
    timings: dict[str, list[tuple[float, int]]] = {name: [] for name in commands}
    for _ in range(settings.runs):
        for name, command in commands.items():
            time.sleep(REST_SECONDS)
            timings[name].append(run_timed(settings, command))
    _print(title, timings)


def _calltap(settings: Settings, *words: str) -> list[str]:
    return [settings.calltap, "-o", str(settings.trace), *words]


def _program(settings: Settings, name: str, hook: str) -> str:
    path = settings.workspace / name
    path.write_text(f"#include <calltap.h>\n{hook}\nlicense(GPL);\n")
    return str(path)


def options(settings: Settings) -> None:
    dd = dd_command(settings.scaled(DD_BYTES))
    hook = _program(settings, "hook.c", "int syscall_enter(read)(void *args) { return 0; }")
    variants = {
        "text": [],
        "-s": ["-s"],
        "-S": ["-S"],
        "--summary-mode file": ["-s", "--summary-mode", "file"],
        "--format chrome": ["--format", "chrome"],
        "--failure": ["--failure"],
        "--filter, in the kernel": ["--filter", "fd == 9"],
        "--filter, on text": ["--filter", "buf ~ *x*"],
        "--path": ["--path", "/etc/passwd"],
        "-yy": ["-yy"],
        "--call-graph fp": ["--call-graph", "fp", "--max-stack", "4"],
        "--call-graph dwarf": ["--call-graph", "dwarf", "--max-stack", "4"],
        "a tracepoint on each call": ["-e", "raw_syscalls:sys_enter"],
        "a program on each read": ["-e", hook],
    }
    _compare(settings, f"Options, on {' '.join(dd)}", {
        "empty hooks": [str(settings.build / "bench/empty_hooks"), *dd],
        **{name: _calltap(settings, *words, *dd) for name, words in variants.items()},
    })


def bystander(settings: Settings) -> None:
    """Only the dd is timed, so start-up has no part."""
    dd = dd_command(settings.scaled(DD_BYTES))
    hooks = {
        "empty hooks": [str(settings.build / "bench/empty_hooks")],
        "calltap": [settings.calltap, "-o", "/dev/null"],
        "calltap -e openat": [settings.calltap, "-o", "/dev/null", "-e", "openat"],
    }
    timings: dict[str, list[tuple[float, int]]] = {name: [] for name in hooks}
    for _ in range(settings.runs):
        for name, prefix in hooks.items():
            with started([*prefix, "sleep", "infinity"]):
                time.sleep(SETTLE_SECONDS / 2)
                timings[name].append(run_timed(settings, dd))
    _print("The dd, not traced, while another command is", timings)


def replay(settings: Settings) -> None:
    count = settings.scaled(DD_BYTES)
    ours, large, theirs = (settings.workspace / name for name in ("ours", "large", "theirs"))
    run(settings.calltap, "record", "-o", str(ours), *dd_command(count))
    run(settings.calltap, "record", "-o", str(large), *dd_command(10 * count))
    run(settings.perf, "trace", "record", "-o", str(theirs), "--", *dd_command(count))
    _compare(settings, f"Replay of {2 * count:,} calls", {
        "text": _calltap(settings, "-i", str(ours)),
        "JSON": _calltap(settings, "-i", str(ours), "--format", "json"),
        "strace's format": _calltap(settings, "-i", str(ours), "--format", "strace"),
        "-s": _calltap(settings, "-i", str(ours), "-s"),
        "text, ten times as many": _calltap(settings, "-i", str(large)),
        "perf trace -i": [settings.perf, "trace", "-i", str(theirs), "-o", str(settings.trace)],
    })
    print(f"\nBytes a call: calltap {ours.stat().st_size / count / 2:.1f},",
          f"perf {theirs.stat().st_size / count / 2:.0f}.")
    for recording in (ours, large, theirs):
        recording.unlink()


def probe(settings: Settings) -> None:
    program = [str(settings.build / "bench/probed"), str(settings.scaled(PROBE_HITS))]
    dropper = _program(settings, "dropper.c", f'SEC("exec={program[0]};func=handle number")\n'
                       "int drop(void *ctx, int err, long number) { return number < 0; }")
    script = f'uprobe:{program[0]}:handle {{ printf("%d\\n", arg1); }}'
    _compare(settings, f"{int(program[1]):,} hits of a uprobe", {
        "empty probe": [str(settings.build / "bench/empty_hooks"), "--probe", "handle", *program],
        "calltap, a struct": _calltap(settings, "-x", program[0], "--probe", "handle *request",
                                      *program),
        "calltap, a filter that drops all": _calltap(settings, "-e", dropper, *program),
        "bpftrace, an integer": ["bpftrace", "-o", str(settings.trace), "-e", script,
                                 "-c", " ".join(program)],
    })


def start_up(settings: Settings) -> None:
    hook = _program(settings, "hook.c", "int syscall_enter(read)(void *args) { return 0; }")
    run(*_calltap(settings, "-e", hook, "true"))
    with started(["sleep", "infinity"]) as sleeper:
        _compare(settings, "Start-up, with true as the command", {
            "calltap": _calltap(settings, "true"),
            "-e openat": _calltap(settings, "-e", "openat", "true"),
            "-s": _calltap(settings, "-s", "true"),
            "-p": _calltap(settings, "-p", str(sleeper.process.pid), "true"),
            "a cached program": _calltap(settings, "--syscalls", "-e", hook, "true"),
            "uprobes on libc's [a-p]*": _calltap(settings, "-x", LIBC, "--probe", "[a-p]*",
                                                 "true"),
        })
