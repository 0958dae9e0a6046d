"""The source tree's own rules."""
import re
from pathlib import Path

import pytest

from harness import CALLTAP, ROOT, run

pytestmark = pytest.mark.host


def test_each_folder_includes_only_those_above_it() -> None:
    layers = re.findall(r"^\| `src/(\w+)/`", (ROOT / "docs/architecture.md").read_text(), re.M)
    assert set(layers) == {path.name for path in (ROOT / "src").iterdir() if path.is_dir()}
    for source in (ROOT / "src").glob("*/*.[ch]"):
        included = set(re.findall(r'^#include "(\w+)/', source.read_text(), re.M))
        assert included <= set(layers[:layers.index(source.parent.name) + 1]), source


def test_manual_and_help_name_the_same_options() -> None:
    def options(text: str) -> set[str]:
        return set(re.findall(r"(?<![\w-])--[a-z][a-z-]+", text))

    table = "\n".join(re.findall(r"^\| `-.*?\|", (ROOT / "docs/usage.md").read_text(), re.M))
    assert options(table) == options(run([CALLTAP, "--help"]).stdout)


def test_links_lead_somewhere_and_the_readme_leads_to_every_page() -> None:
    def linked(page: Path) -> set[Path]:
        targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
        return {(page.parent / target).resolve() for target in targets}

    pages = set((ROOT / "docs").glob("*.md"))
    assert pages <= linked(ROOT / "README.md")
    for page in [ROOT / "README.md", *pages]:
        assert all(target.exists() for target in linked(page)), page
