"""Mixed load under several kinds of trace at once: none may lose an event, or grow."""
import json
import os
import random
import shlex
import signal
import time
from pathlib import Path

from harness import CALLTAP, Argument, program, send_line, status_field
from soak.scene import Scene, finish, next_line, require

LOAD = shlex.quote(program("load"))
WORKER = ["sh", "-c", 'while read -r job; do eval "$job" >/dev/null; echo "status $?"; done']
# Small, so that a stalled reader soon has the load held.
SPOOL = ["--spool-size", "8M"]
STALL_CHANCE, STALL_SECONDS = 0.1, 1
REPORT_SECONDS = 30
# Memory comes and goes with the load. A leak raises its lowest point.
MOST_GROWTH_KB = 4096
LEAST_ROUNDS = 20


def choose_job(chance: random.Random) -> tuple[str, int]:
    """A command, and how many numbered writes it makes."""
    threads, calls = chance.choice([1, 4, 64, 256]), chance.randrange(20_000, 200_000)
    each = calls // threads
    return chance.choice([
        (f"{LOAD} flood {threads} {each}", threads * each),
        (f"{LOAD} watched_flood {threads} {each}", threads * each),
        (f"{LOAD} flood 8 500 65536", 8 * 500),
        (f"{LOAD} many_processes {chance.randrange(100, 500)}", 0),
        (f"{LOAD} many_threads {chance.randrange(100, 1000)}", 0),
        ("tar cf - -C /usr/include . | wc", 0),
        ("for i in 1 2 3 4 5 6 7 8; do sh -c 'kill -USR1 $$' 2>&1; done; true", 0),
    ])


class Lane:
    """A traced worker, and a reader that counts the numbered writes in its trace."""

    def __init__(self, scene: Scene, name: str, options: list[Argument], reader: list[Argument]):
        self.name = name
        self.reader, pipe = scene.start_reader(*reader)
        self.calltap = scene.start(CALLTAP, *options, *SPOOL, "-o", f"/dev/fd/{pipe}", *WORKER,
                                   pass_fds=[pipe])
        os.close(pipe)
        self.made = 0
        self.kilobytes: list[int] = []
        self.fds: list[int] = []

    def begin_job(self, chance: random.Random) -> None:
        self.job, writes = choose_job(chance)
        self.made += writes
        send_line(self.calltap, self.job)

    def end_job(self) -> None:
        what = f"{self.name}: {self.job}"
        require(next_line(self.calltap, what) == "status 0", f"{what} failed")
        self.kilobytes.append(int(status_field(self.calltap.pid, "RssAnon")))
        self.fds.append(len(list(Path(f"/proc/{self.calltap.pid}/fd").iterdir())))

    def check(self) -> None:
        errors = finish(self.calltap, self.name)[1]
        require(not self.calltap.returncode and not errors, f"{self.name}: {errors}")
        output, errors = finish(self.reader, f"the reader of {self.name}")
        require(not errors, f"the reader of {self.name}: {errors}")
        shown = count_writes([json.loads(line) for line in output.splitlines()])
        require(shown == self.made, f"{self.name}: {shown} of {self.made} writes are in the trace")

        print(f"{self.name}: all {shown} writes are there")
        if len(self.kilobytes) < LEAST_ROUNDS:
            print(f"{self.name}: {len(self.kilobytes)} rounds are too few to judge memory by")
            return

        (early, late), (early_fds, late_fds) = floors(self.kilobytes), floors(self.fds)
        print(f"{self.name}: memory went from {early} to {late} kB in {len(self.fds)} rounds")
        require(late - early <= MOST_GROWTH_KB, f"{self.name}: memory grows")
        require(late_fds <= early_fds, f"{self.name}: fds went from {early_fds} to {late_fds}")


def count_writes(objects: list[dict[str, int | str]]) -> int:
    """From what tally says of a text trace, or from a summary."""
    return sum(int(found["calls"] if found.get("name") == "pwrite64" else found.get("printed", 0))
               for found in objects)


def floors(samples: list[int]) -> tuple[int, int]:
    """The least of the second quarter, which comes after warming up, and of the last."""
    quarter = len(samples) // 4
    return min(samples[quarter:2 * quarter + 1]), min(samples[-quarter - 1:])


def start_lanes(scene: Scene) -> list[Lane]:
    tally = program("tally")
    total: list[Argument] = ["--summary-mode", "total", "--format", "json"]
    return [
        Lane(scene, "text", [], [tally]),
        Lane(scene, "summary", total, ["cat"]),
        Lane(scene, "recording", ["record"], [CALLTAP, "-i", "-", "-o", "-", *total]),
    ]


def run_round(lanes: list[Lane], chance: random.Random, stalls: bool) -> None:
    for lane in lanes:
        lane.begin_job(chance)
    if stalls:
        for lane in lanes:
            lane.reader.send_signal(signal.SIGSTOP)
        time.sleep(STALL_SECONDS)
        for lane in lanes:
            lane.reader.send_signal(signal.SIGCONT)
    for lane in lanes:
        lane.end_job()


def run_steady(scene: Scene, chance: random.Random, seconds: float) -> None:
    lanes = start_lanes(scene)
    start = time.monotonic()
    reports = 0
    while (elapsed := time.monotonic() - start) < seconds or not lanes[0].kilobytes:
        run_round(lanes, chance, stalls=chance.random() < STALL_CHANCE)
        if elapsed // REPORT_SECONDS > reports:
            reports += 1
            sizes = ", ".join(f"{lane.name} {lane.kilobytes[-1]} kB" for lane in lanes)
            print(f"{elapsed:4.0f} s: {sizes}", flush=True)
    for lane in lanes:
        lane.check()
