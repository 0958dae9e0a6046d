"""Printing results as Markdown tables."""

from collections.abc import Sequence
from dataclasses import dataclass

NOT_APPLICABLE = "-"


@dataclass(frozen=True)
class Loss:
    made: int
    shown: int | None  # None where there is no trace


def loss_cell(runs: Sequence[Loss]) -> str:
    counted = [(run.made, run.shown) for run in runs if run.shown is not None]
    made = sum(made for made, _ in counted)
    if made == 0:
        return NOT_APPLICABLE
    # Kept apart, so that one run's duplicates cannot hide another's losses.
    lost = sum(max(made - shown, 0) for made, shown in counted)
    extra = sum(max(shown - made, 0) for made, shown in counted)
    share = f" ({100 * lost / made:.3g}%)" if lost else ""
    return f"{lost:,} of {made:,}{share}" + (f", {extra:,} too many" if extra else "")


def ratio_cell(value: float, reference: float | None) -> str:
    return f"{value / reference:.2f}x" if reference else NOT_APPLICABLE


def memory_cell(kib: int) -> str:
    return f"{kib * 1024 / 1e6:.1f} MB"


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(header, *rows)]
    print(f"\n## {title}\n")
    for row in (header, ["-" * width for width in widths], *rows):
        print("|", " | ".join(cell.ljust(width) for cell, width in zip(row, widths)), "|")
