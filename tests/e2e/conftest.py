import os
from collections.abc import Iterator
from pathlib import Path

import pytest

from harness import Tracer


@pytest.fixture
def tracer(tmp_path: Path) -> Iterator[Tracer]:
    if os.geteuid():
        pytest.skip("tracing needs root")
    started = Tracer(tmp_path)
    yield started
    started.close()
