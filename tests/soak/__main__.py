"""Traces mixed load for a long time, and then breaks calltap at random moments."""
import argparse
import os
import random
import sys

from harness import CALLTAP
from soak.faults import FAULTS, run_fault
from soak.scene import Failure, Scene
from soak.steady import run_steady


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tests/soak/run", description=__doc__)
    parser.add_argument("--minutes", type=float, default=10, help="of mixed load (10)")
    parser.add_argument("--faults", type=int, default=30, help="how many to cause after it (30)")
    parser.add_argument("--seed", type=int, default=1, help="for the load and the faults (1)")
    options = parser.parse_args()
    if not options.minutes >= 0 or options.faults < 0:
        parser.error("--minutes and --faults cannot be negative")
    if not os.access(CALLTAP, os.X_OK):
        parser.error(f"there is no {CALLTAP}; build it: scripts/run true")
    if os.geteuid():
        parser.error("tracing needs root; run it again with sudo")
    return options


def main() -> int:
    options = parse_options()
    try:
        if options.minutes:
            with Scene() as scene:
                run_steady(scene, random.Random(options.seed), 60 * options.minutes)
        for number in range(options.faults):
            # Seeded by itself, a fault does not depend on how much load went before it.
            chance = random.Random(f"{options.seed} {number}")
            with Scene() as scene:
                run_fault(scene, chance, FAULTS[number % len(FAULTS)])
    except Failure as failure:
        print(f"FAILED with --seed {options.seed}: {failure}")
        return 1
    print("passed")
    return 0


sys.exit(main())
