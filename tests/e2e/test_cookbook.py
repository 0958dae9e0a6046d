"""Runs the commands of docs/cookbook.md, and looks for the lines that it shows."""
import os
import re
from pathlib import Path

import pytest

from harness import BUILD, ROOT, Tracer, run

pytestmark = pytest.mark.host
RECIPES = re.findall(r"```console\n(.*?)```", (ROOT / "docs/cookbook.md").read_text(), re.S)


def pattern_for(line: str) -> str:
    """Times, ids and spacing vary, and `...` stands for anything."""
    pattern = re.escape(" ".join(line.split()).replace("( ", "("))
    pattern = re.sub(r"\d+\\\.\d+", r" *[0-9.]+", pattern)
    pattern = re.sub(r"(?<=[/[])\d{4,}", "[0-9]+", pattern)
    return pattern.replace(r"\.\.\.", ".*").replace(r"\ ", " +").replace(r"\(\)", r"\( *\)")


@pytest.mark.parametrize("recipe", RECIPES, ids=range(len(RECIPES)))
def test_recipe(tracer: Tracer, tmp_path: Path, recipe: str) -> None:
    lines = recipe.splitlines()
    script = "\n".join(line[2:].removeprefix("sudo ") for line in lines if line[0] in "$>")
    done = run(["bash", "-c", f"exec 2>&1\n{script}"], cwd=tmp_path,
               env={**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"})
    shown = [line for line in lines if line[0] not in "$>"]
    assert shown
    for line in shown:
        assert re.search(pattern_for(line), done.stdout), f"no {line!r} in:\n{done.stdout}"
