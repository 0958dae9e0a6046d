"""The export for Perfetto, against the rules of the Trace Event Format."""
import json
import platform
from collections import defaultdict
from decimal import Decimal

import pytest

from harness import CALLTAP, Argument, Event, Tracer, program, run

pytestmark = pytest.mark.host

# What the format requires of each phase, besides ph, ts, pid, tid and name.
MEMBERS = {"M": {"args"}, "X": {"dur", "cat", "args"}, "i": {"s", "cat", "args"},
           "b": {"id2", "cat", "args"}, "e": {"id2", "cat"}}


def checked_entries(text: str) -> list[Event]:
    trace = json.loads(text, parse_float=Decimal)
    assert trace["displayTimeUnit"] == "ns" and trace["otherData"]["host"] == platform.node()
    entries: list[Event] = trace["traceEvents"]
    track_ends: dict[int, Decimal] = defaultdict(Decimal)
    named = set()
    for entry in entries:
        assert entry.keys() == {"ph", "ts", "pid", "tid", "name"} | MEMBERS[entry["ph"]]
        if entry["name"] == "thread_name":
            named.add(entry["tid"])
        assert entry["tid"] in named or entry["s"] == "g"
        if entry["ph"] == "X":
            assert entry["ts"] >= track_ends[entry["tid"]] and entry["dur"] >= 0, "slices overlap"
            track_ends[entry["tid"]] = entry["ts"] + entry["dur"]
    return entries


def export(tracer: Tracer, *arguments: Argument) -> list[Event]:
    return checked_entries(tracer.text("--format", "chrome", *arguments).text())


def test_entries_are_the_events_of_json(tracer: Tracer) -> None:
    def replay(form: str) -> str:
        return run([CALLTAP, "-i", tracer.output, "--format", form, "-o", "-"]).stdout

    run([CALLTAP, "record", "-o", tracer.output, "--syscalls", "-e", "sched:sched_process_exec",
         "sh", "-c", "cat /etc/passwd /no/such/file | wc; sleep 0.2; kill $$"])
    events = [json.loads(line) for line in replay("json").splitlines()]
    entries = [entry for entry in checked_entries(replay("chrome")) if entry["ph"] != "M"]
    assert {event["type"] for event in events} == {"syscall", "signal", "exit", "tracepoint"}
    for entry, event in zip(entries, events, strict=True):
        assert (entry["cat"], entry["ts"] * 1000) == (event.pop("type"), event.pop("time_ns"))
        assert (entry["pid"], entry["tid"]) == (event.pop("pid"), event.pop("tid"))
        assert entry["name"] == event.pop("name", "exit")
        assert (entry["ph"] == "X") == ("duration_ns" in event)
        if duration := event.pop("duration_ns", None):
            assert entry["dur"] * 1000 == duration
        for key in "comm", "host", "start_ns", "start_unix_ns":
            event.pop(key, None)
        assert entry["args"] == event


def test_each_thread_has_a_track(tracer: Tracer) -> None:
    entries = export(tracer, program("load"), "flood", 8, 100)
    names = {(entry["name"], entry["tid"]): entry["args"]["name"]
             for entry in entries if entry["ph"] == "M"}
    assert sorted(kind for kind, _ in names) == ["process_name"] + ["thread_name"] * 9
    assert set(names.values()) == {"load"}


def test_io_uring_operations_are_asynchronous(tracer: Tracer) -> None:
    entries = export(tracer, program("uring"), "file", 0, 0)
    begun, ended = (
        {entry["id2"]["local"]: entry["ts"] for entry in entries if entry["ph"] == phase}
        for phase in "be")
    assert len(begun) == 6 and begun.keys() == ended.keys()
    assert all(begun[key] <= ended[key] for key in begun)


def test_names_stay_text(tracer: Tracer) -> None:
    entries = export(tracer, program("contents"), "hostile_text")
    assert any(entry["args"]["name"].startswith("\33[2J\n\"\\")
               for entry in entries if entry["ph"] == "M")


def test_cut_short_it_is_still_whole(tracer: Tracer) -> None:
    entries = export(tracer, "--max-events", 3, "true")
    assert sum(entry["ph"] == "X" for entry in entries) == 3
