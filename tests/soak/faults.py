"""Breaks a trace while its load runs. The load must run on, and nothing may be left behind."""
import os
import random
import select
import signal
import subprocess
import time
from dataclasses import dataclass

from harness import CALLTAP, PATIENCE, Argument, kernel_objects, program, still_loaded
from soak.scene import Process, Scene, finish, require

# A flood fails if its parent or its sleeping thread notices a pause.
VICTIM = ["sh", "-c", 'echo ready; while [ ! -e stop ]; do "$@" >/dev/null || exit; done; '
          'echo survived', "sh", program("load"), "watched_flood", "16", "5000"]
# The small disk exists only for calltap, in a mount namespace that ends with it.
ON_SMALL_DISK = ["unshare", "--mount", "sh", "-c",
                 'mount -t tmpfs -o "size=$0" soak "$TMPDIR" && exec "$@"']
WAYS: list[list[Argument]] = [[], ["--format", "json"], ["--format", "chrome"], ["-S"], ["record"]]


@dataclass
class Fault:
    name: str
    # What calltap must say of it.
    message: str


KILL = Fault("SIGKILL", "")
FULL_DISK = Fault("full disk", "No space left on device")
LOST_READER = Fault("vanished reader", "Broken pipe")
FAULTS = [KILL, FULL_DISK, LOST_READER]


class Run:
    def __init__(self, scene: Scene, chance: random.Random, fault: Fault) -> None:
        self.scene, self.fault = scene, fault
        way, attaches = chance.choice(WAYS), chance.random() < 0.3
        # Often early, where start-up is.
        self.delay = 2 * chance.random() ** 2
        self.stalls = fault is not FULL_DISK and chance.random() < 0.5
        self.name = " ".join([f"{fault.name} after {self.delay:.3f} s: calltap", *map(str, way),
                              *["-p"] * attaches, *["(reader stalled)"] * self.stalls])

        self.reader, pipe = scene.start_reader("cat", stdout=subprocess.DEVNULL)
        attached = scene.start(*VICTIM) if attaches else None
        prefix: list[Argument] = []
        output: Argument = f"/dev/fd/{pipe}"
        if fault is FULL_DISK:
            prefix = [*ON_SMALL_DISK, 4096 + int(self.delay * 1e6)]
            output = scene.spool / "trace"
        self.calltap = scene.start(*prefix, CALLTAP, *way, "--spool-size", "4M", "-o", output,
                                   *(["-p", attached.pid] if attached else VICTIM), pass_fds=[pipe])
        os.close(pipe)
        self.victim: Process = attached or self.calltap

    def strike(self) -> set[str]:
        """Returns what calltap had in the kernel."""
        if self.stalls:
            self.reader.send_signal(signal.SIGSTOP)
        if self.fault is FULL_DISK:
            return self.wait_for_complaint()
        time.sleep(self.delay)
        objects = kernel_objects(self.calltap.pid)
        (self.calltap if self.fault is KILL else self.reader).kill()
        return objects if self.fault is KILL else objects | self.wait_for_complaint()

    def wait_for_complaint(self) -> set[str]:
        objects: set[str] = set()
        deadline = time.monotonic() + PATIENCE
        while not select.select([self.calltap.stderr], [], [], 0.002)[0]:
            require(time.monotonic() < deadline, f"{self.name}: calltap says nothing")
            objects |= kernel_objects(self.calltap.pid)
        return objects

    def check(self, objects: set[str]) -> None:
        (self.scene.directory / "stop").touch()
        output, errors = finish(self.victim, f"{self.name}: the load")
        if self.victim is not self.calltap:
            errors += finish(self.calltap, self.name)[1]
        never_began = self.fault is KILL and not output
        require(never_began or output == "ready\nsurvived\n",
                f"{self.name}: the load failed: {errors}")
        require(errors.count("\n") == bool(self.fault.message) and self.fault.message in errors,
                f"{self.name}: calltap said: {errors!r}")

        deadline = time.monotonic() + PATIENCE
        while left := still_loaded(objects):
            require(time.monotonic() < deadline, f"{self.name}: the kernel still has {left}")
            time.sleep(0.05)
        require(not list(self.scene.spool.iterdir()), f"{self.name}: a spool file is left")


def run_fault(scene: Scene, chance: random.Random, fault: Fault) -> None:
    run = Run(scene, chance, fault)
    objects = run.strike()
    run.check(objects)
    print(f"{run.name}: the load ran on, and {len(objects)} BPF objects are gone", flush=True)
