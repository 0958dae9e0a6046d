import os
import platform
from collections.abc import Iterator
from pathlib import Path

import pytest

from harness import GUEST, VMLINUX, Tracer

MACHINES = ("x86_64", "s390x")


@pytest.fixture
def tracer(tmp_path: Path) -> Iterator[Tracer]:
    if os.geteuid():
        pytest.skip("tracing needs root")
    started = Tracer(tmp_path)
    yield started
    started.close()


@pytest.fixture(autouse=True)
def program_cache(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """Keeps what tests compile out of the user's own cache."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path / "calltap" / "programs"


@pytest.fixture
def guest(tracer: Tracer) -> Tracer:
    """For tests that trace other processes than their own, or change the machine."""
    assert GUEST, "this test must never run outside a guest"
    return tracer


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "host: does not depend on the kernel, or needs real speed")
    for machine in MACHINES:
        config.addinivalue_line("markers", f"{machine}: uses an instruction or an ABI of that")
    config.addinivalue_line("markers", "all_only: needs a download; set CALLTAP_TEST_ALL=1")
    config.addinivalue_line("markers", "vmlinux: needs the guest that has its kernel's DWARF")


def applies_here(item: pytest.Item) -> bool:
    if item.get_closest_marker("all_only") and os.environ.get("CALLTAP_TEST_ALL") != "1":
        return False
    if any(item.get_closest_marker(each) and platform.machine() != each for each in MACHINES):
        return False
    if item.get_closest_marker("vmlinux") and not VMLINUX.exists():
        return False
    if GUEST:
        return not item.get_closest_marker("host")
    return "guest" not in getattr(item, "fixturenames", ())


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    """Each test runs somewhere under `scripts/test --all`, so these are not counted as skipped."""
    config.hook.pytest_deselected(items=[item for item in items if not applies_here(item)])
    items[:] = [item for item in items if applies_here(item)]
