"""The throughput that a busy server loses while each tool is attached to it."""

import csv
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from statistics import median

from .process import BenchError, run, started
from .report import NOT_APPLICABLE, Loss, loss_cell, memory_cell, print_table, ratio_cell
from .settings import SETTLE_SECONDS, Settings
from .tools import CALLTAP, PERF_TRACE, STRACE, UNTRACED, Tool
from .usage import peak_resident_kib, write_calls

LOOPBACK = "127.0.0.1"
REQUESTS = 300_000
START_SECONDS = 10
# The calls that the kernel's count of a process's writes takes in.
COUNTED_CALLS = ("write", "writev")


@dataclass(frozen=True)
class Server:
    pid: int
    port: int


@dataclass(frozen=True)
class Throughput:
    requests_per_second: float
    peak_kib: int
    loss: Loss


def compare(settings: Settings) -> None:
    requests = settings.scaled(REQUESTS)
    with _own_server(settings) as server:
        results = settings.interleave(
            lambda tool: _measure(settings, tool, server, requests), [PERF_TRACE, STRACE]
        )
    _print(requests, results)


@contextmanager
def _own_server(settings: Settings) -> Iterator[Server]:
    with socket.create_server((LOOPBACK, 0)) as placeholder:
        port = placeholder.getsockname()[1]
    command = ["redis-server", "--bind", LOOPBACK, "--port", str(port)]
    with started([*command, "--save", "", "--dir", str(settings.workspace)]) as server:
        deadline = time.monotonic() + START_SECONDS
        # Its log shows that the port is its own, which an answer on the port would not.
        while "Ready to accept connections" not in server.output():
            server.require_running()
            if time.monotonic() > deadline:
                raise BenchError(f"redis-server did not start:\n{server.output()}")
            time.sleep(0.05)
        yield Server(server.process.pid, port)


def _measure(settings: Settings, tool: Tool, server: Server, requests: int) -> Throughput:
    writes_before = write_calls(server.pid)
    with started(tool.attach(server.pid, settings.trace)) as tracer:
        time.sleep(SETTLE_SECONDS)
        report = run(
            "redis-benchmark", "-h", LOOPBACK, "-p", str(server.port),
            "-t", "get", "-n", str(requests), "--csv",
        )
        tracer.require_running()
        peak_kib = peak_resident_kib(tracer.process.pid)
        tracer.interrupt()
    rate = next(float(row[1]) for row in csv.reader(report.splitlines()) if row[:1] == ["GET"])
    made = write_calls(server.pid) - writes_before
    return Throughput(rate, peak_kib, Loss(made, tool.count_calls(settings.trace, COUNTED_CALLS)))


def _print(requests: int, results: dict[str, list[Throughput]]) -> None:
    rates = {name: [run.requests_per_second for run in runs] for name, runs in results.items()}
    medians = {name: median(values) for name, values in rates.items()}
    untraced = medians.get(UNTRACED)
    costs = {name: 1 - rate / untraced for name, rate in medians.items()} if untraced else {}
    header = (
        "tool", "median requests/s", "range", "throughput lost", "/ calltap's", "peak RSS",
        "calls lost",
    )
    rows = [
        (
            name,
            f"{medians[name]:,.0f}",
            f"{min(rates[name]):,.0f} to {max(rates[name]):,.0f}",
            f"{costs[name]:.1%}" if costs else NOT_APPLICABLE,
            ratio_cell(costs.get(name, 0), costs.get(CALLTAP)),
            memory_cell(max(run.peak_kib for run in runs)),
            loss_cell([run.loss for run in runs]),
        )
        for name, runs in results.items()
    ]
    print_table(f"redis-server under redis-benchmark, {requests:,} GETs", header, rows)
    print(f"\nLosses are of {', '.join(COUNTED_CALLS)}, over all runs.")
