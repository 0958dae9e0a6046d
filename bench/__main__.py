"""The command line of bench/run."""

import argparse
import os
import shutil
import signal
import sys
from collections.abc import Collection, Sequence
from pathlib import Path

from .process import BenchError, run
from .settings import Settings
from .tools import TOOL_NAMES, Tool, Tracer, all_tools
from .workloads import WORKLOADS
from .workspace import private_workspace


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench/run",
        description="Run calltap side by side with its peers, as root, and print the results.",
    )
    parser.add_argument("workloads", nargs="*", default=list(WORKLOADS), metavar="WORKLOAD",
                        help=f"of {', '.join(WORKLOADS)} (default: all)")
    parser.add_argument("--tools", type=lambda text: text.split(","), default=TOOL_NAMES,
                        metavar="TOOL,..", help=f"of {', '.join(TOOL_NAMES)} (default: all)")
    parser.add_argument("--runs", type=int, default=5, metavar="N",
                        help="runs of each tool on each workload (default: %(default)s)")
    parser.add_argument("--scale", type=float, default=1, metavar="FACTOR",
                        help="multiply the workloads' counts, as by 0.05 for a quick check")
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parents[1] / "build",
                        metavar="DIRECTORY", help="Meson's build directory (default: build)")
    parser.add_argument("--calltap", metavar="PATH", help="default: the build directory's")
    for peer in ("perf", "strace"):
        parser.add_argument(f"--{peer}", default=peer, metavar="PATH", help="default: from PATH")
    options = parser.parse_args()

    def require_known(kind: str, names: Sequence[str], known: Collection[str]) -> None:
        for name in names:
            if name not in known:
                parser.error(f"no {kind} '{name}'; choose from {', '.join(known)}")

    require_known("workload", options.workloads, WORKLOADS)
    require_known("tool", options.tools, TOOL_NAMES)
    if options.runs < 1 or options.scale <= 0:
        parser.error("--runs and --scale must be positive")
    options.calltap = options.calltap or str(options.build / "calltap")
    return options


def selected_tools(options: argparse.Namespace) -> list[Tool]:
    empty_hooks = str(options.build / "bench/empty_hooks")
    tools = all_tools(empty_hooks, options.calltap, options.perf, options.strace)
    selected = [tool for tool in tools if tool.name in options.tools]
    for tool in selected:
        if tool.prefix and not shutil.which(tool.prefix[0]):
            raise BenchError(
                f"cannot find {tool.prefix[0]}: build the project and install "
                f"bench/packages.txt, or leave {tool.name} out of --tools"
            )
    return selected


def print_conditions(settings: Settings) -> None:
    system = os.uname()
    print(f"- Linux {system.release}, {system.machine}, {len(os.sched_getaffinity(0))} CPUs")
    programs = (tool.prefix[0] for tool in settings.tools if isinstance(tool, Tracer))
    for program in dict.fromkeys(programs):
        print("-", run(program, "--version").splitlines()[0])
    print(f"- interleaved runs of each tool: {settings.runs}; traces go to a file in memory")


def main() -> None:
    options = parse_options()
    tools = selected_tools(options)
    with private_workspace() as workspace:
        settings = Settings(
            tools, options.runs, options.scale, options.build, options.calltap, options.perf,
            workspace,
        )
        print_conditions(settings)
        for name in options.workloads:
            WORKLOADS[name](settings)
            sys.stdout.flush()


if __name__ == "__main__":
    # Jobs have process groups of their own, so it falls to us to end them.
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        main()
    except (BenchError, OSError) as error:
        sys.exit(f"bench: {error}")
