"""Benchmarks of calltap against its peers. Start them with bench/run."""
