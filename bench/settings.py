"""What every workload is run with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from .tools import Tool

Sample = TypeVar("Sample")

# Long enough for any of the tracers to finish starting, or to be wholly gone.
SETTLE_SECONDS = 2


@dataclass(frozen=True)
class Settings:
    tools: Sequence[Tool]
    runs: int
    scale: float
    build: Path
    calltap: str
    perf: str
    workspace: Path

    @property
    def trace(self) -> Path:
        return self.workspace / "trace"

    def scaled(self, count: float) -> int:
        return max(1, round(count * self.scale))

    def interleave(
        self, measure: Callable[[Tool], Sample], without: Sequence[str] = ()
    ) -> dict[str, list[Sample]]:
        """Measure the tools in turn, so that the machine's drift falls on all alike."""
        tools = [tool for tool in self.tools if tool.name not in without]
        samples: dict[str, list[Sample]] = {tool.name: [] for tool in tools}
        for _ in range(self.runs):
            for tool in tools:
                samples[tool.name].append(measure(tool))
                self.trace.unlink(missing_ok=True)
        return samples
