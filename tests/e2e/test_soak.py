"""A moment of the soak, with one fault of each kind."""
import pytest

from harness import ROOT, Tracer, run


@pytest.mark.host
def test_soak(tracer: Tracer) -> None:
    done = run([ROOT / "tests/soak/run", "--minutes", "1e-6", "--faults", "3"])
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    assert done.stdout.count("writes are there") == done.stdout.count("the load ran on") == 3
