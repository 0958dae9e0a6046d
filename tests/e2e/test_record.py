"""calltap record, and -i."""
import os
import pty
import re
import signal
import struct
import subprocess
import time
from pathlib import Path

import pytest

from harness import (CALLTAP, PATIENCE, ROOT, Argument, Trace, Tracer, program, read_line, run,
                     send_line, wait_until)

host = pytest.mark.host
SIGNATURE_SIZE = 16
# It reads a large directory and a set of fds, of which a recording holds more than text shows.
STEADY = ["/usr/bin/python3", "-IS", "-c",
          "import os, select, signal; os.listdir('/usr/bin'); os.stat('/etc/passwd');"
          "select.select([], [os.open('/dev/null', 1)], []); signal.raise_signal(28)"]


def record(tracer: Tracer, *arguments: Argument, **options: object) -> Path:
    done = run([CALLTAP, "record", *arguments], cwd=tracer.directory, **options)
    assert done.returncode == 0, done.stderr
    return tracer.directory / "calltap.data"


def flood(calls: int) -> list[Argument]:
    return ["-e", "pwrite64", program("load"), "flood", 1, calls]


def positions(trace: Trace) -> list[int]:
    return [call["args"]["pos"] for call in trace.calls("pwrite64")]


def block_ends(recording: bytes) -> list[int]:
    ends = [SIGNATURE_SIZE]
    while ends[-1] < len(recording):
        ends.append(ends[-1] + 8 + struct.unpack_from("<I", recording, ends[-1])[0])
    return ends


def refusal(*arguments: Argument, status: int, **options: object) -> str:
    done = run([CALLTAP, *arguments], **options)
    assert done.returncode == status and done.stderr.count("\n") == 1, done.stderr
    return done.stderr


def steady_lines(trace: Trace, *names: str) -> list[str]:
    """Those calls and the notices, without times, pids and addresses."""
    pattern = rf"\b(?:{'|'.join(names)})\(.*|--- SIG\w+|\+\+\+.*"
    text = re.sub(r"0x[0-9a-f]{6,}", "ADDRESS", re.sub(r" +=", " =", trace.text()))
    return re.findall(pattern, text)


@host
@pytest.mark.parametrize("options", [
    [], ["--format", "strace"], ["--show-zeros", "--string-limit", 4], ["--failure"],
    ["-e", "%file", "--max-events", 20], ["--path", "/dev/null"],
], ids=str)
def test_replay_equals_a_live_trace(tracer: Tracer, options: list[Argument]) -> None:
    names = ["getdents64", "openat", "pselect6", "mmap", "close", "access", "rt_sigaction"]
    # On a cold cache a call could block, and take two lines.
    run(STEADY)
    live = steady_lines(tracer.text(*options, *STEADY), *names)
    assert len(live) > 2
    assert steady_lines(tracer.text("-i", record(tracer, *STEADY), *options), *names) == live


def test_recording_replays_on_the_machine_that_made_it(tracer: Tracer) -> None:
    arguments = ["-e", "openat,write,dup3", program("contents"), "changing_fds"]
    live = steady_lines(tracer.text(*arguments), "openat", "write", "dup3")
    replayed = tracer.text("-i", record(tracer, *arguments))
    assert len(live) > 4 and steady_lines(replayed, "openat", "write", "dup3") == live


@pytest.mark.parametrize("recording", sorted((ROOT / "tests/recordings").glob("*.data")),
                         ids=lambda path: path.name)
def test_each_version_replays_to_the_text_that_it_gave_on_s390x(recording: Path) -> None:
    done = run([CALLTAP, "-i", recording, "-yy", "-o", "-"])
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == recording.with_suffix(".txt").read_text()


@host
def test_current_version_has_a_recording_among_the_tests(tracer: Tracer) -> None:
    signature = record(tracer, "true").read_bytes()[:SIGNATURE_SIZE]
    [version] = struct.unpack("<12xI", signature)
    assert (ROOT / f"tests/recordings/v{version}.data").read_bytes().startswith(signature)


@host
def test_probes_and_stacks_outlive_the_binary(tracer: Tracer) -> None:
    binary = tracer.directory / "probed"
    built = run(["cc", "-g", "-O1", "-o", binary, ROOT / "tests/programs/probed/probed.c"])
    assert built.returncode == 0, built.stderr
    arguments: list[Argument] = ["--call-graph", "dwarf", "-x", binary,
                                 "--probe", "handle req->narrow req->state n", binary]

    def hits(trace: Trace) -> list[tuple[object, ...]]:
        return [(hit["args"], [(at.get("function"), at.get("line")) for at in hit["stack"]])
                for hit in trace.events("probe")]

    live = hits(tracer.json(*arguments))
    recording = record(tracer, *arguments)
    binary.unlink()
    assert live and hits(tracer.json("-i", recording, "-e", "probe:*")) == live


@host
def test_a_programs_lines_and_variables_are_recorded(tracer: Tracer) -> None:
    programs = f"{ROOT}/examples/hello.c,{ROOT}/examples/short_reads.c"
    arguments = ["-e", programs, "cat", "/etc/passwd"]
    live = tracer.text(*arguments).bodies()
    assert "__bpf_stdout__" in live[0] and live[-1].startswith("global:")
    assert tracer.text("-i", record(tracer, *arguments)).bodies() == live


@host
def test_dates_are_in_the_recorded_time_zone(tracer: Tracer) -> None:
    recording = record(tracer, "touch", "-d", "@1000000000", "file",
                       env=os.environ | {"TZ": "XYZ-5:30"})
    trace = tracer.text("-i", recording, "--format", "strace", env=os.environ | {"TZ": "UTC"})
    assert "2001-09-09T07:16:40+0530" in trace.text()


@host
def test_replay_needs_no_privilege(tracer: Tracer) -> None:
    with record(tracer, "true").open("rb") as recording, open(CALLTAP, "rb") as binary:
        done = run([f"/proc/self/fd/{binary.fileno()}", "-i", "-"], stdin=recording, user="nobody",
                   pass_fds=[binary.fileno()], cwd="/")
    assert done.returncode == 0 and done.stderr.endswith("+++ exited with 0 +++\n")


@host
def test_targets_narrow_a_replay(tracer: Tracer) -> None:
    recording = record(tracer, "sh", "-c", "sh -c '/bin/true; :'; /bin/false; :")
    outer, inner, true, false = (
        call["pid"] for call in tracer.json("-i", recording).calls("execve"))

    def pids(*options: Argument) -> set[int]:
        return {event["pid"] for event in tracer.json("-i", recording, *options).events()}

    assert pids("-p", inner) == {inner, true}
    assert pids("-p", inner, "--no-inherit") == pids("-t", inner) == {inner}
    assert pids("--filter-pids", inner) == {outer, true, false}
    assert pids("-D", "60s") == pids("-p", inner, "-D", "60s") == set()
    assert "no event of the tasks named" in refusal("-i", recording, "-p", 1, status=1)


@host
def test_events_other_than_syscalls_can_be_chosen(tracer: Tracer) -> None:
    recording = record(tracer, "-e", "execve,sched:sched_process_exec", "-F", "min", "/bin/true")

    def names(*options: str) -> set[str]:
        events = tracer.json("-i", recording, *options).events()
        return {event["name"] for event in events if "name" in event}

    assert names() == {"execve", "sched:sched_process_exec", "minfault"}
    assert names("-e", "!sched:*") == names("-F", "min") == {"execve", "minfault"}
    assert names("-e", "execve") == {"execve"}
    [event] = tracer.json("-i", recording, "-e", "sched:*").events("tracepoint")
    assert event["args"]["filename"] == "/bin/true" and not tracer.last_trace().calls()
    assert "did you mean 'sched:sched_process_exec'" in refusal(
        "-i", recording, "-e", "sched:sched_process_exe", status=2)


@host
def test_a_million_calls_are_small_and_counted_exactly(tracer: Tracer) -> None:
    recording = record(tracer, "dd", "if=/dev/zero", "of=/dev/null", "bs=1", "count=500000",
                       "status=none")
    assert recording.stat().st_size < 20 * 1_000_000
    [row] = tracer.json("-i", recording, "-s", "-e", "write").events("summary")
    assert row["calls"] == 500_000


@host
def test_summary_by_cgroup_names_the_recorded_cgroup(tracer: Tracer) -> None:
    def rows(*arguments: Argument) -> list[tuple[object, ...]]:
        trace = tracer.json("--summary-mode", "cgroup", "-e", "execve", *arguments)
        return [(row["cgroup_id"], row["cgroup"], row["calls"]) for row in trace.events("summary")]

    assert rows("-i", record(tracer, "true")) == rows("true") != []


@host
def test_replay_takes_no_more_memory_for_more_events(tracer: Tracer) -> None:
    def peak_kib(calls: int) -> int:
        # A process's peak counts that of the one which forked it, so this must be a small one.
        done = run(["/usr/bin/time", "-f", "%M", CALLTAP, "-o", "/dev/null",
                    "-i", record(tracer, *flood(calls))])
        return int(done.stderr)

    assert peak_kib(1_000_000) < peak_kib(100_000) + 2048


@host
def test_recording_streams_through_a_pipe_without_the_commands_output(tracer: Tracer) -> None:
    recorder = tracer.spawn(CALLTAP, "record", "-o", "-", "sh", "-c", "echo spoken; read x")
    replayer = tracer.start("-i", "-", stdin=recorder.stdout)
    tracer.wait_for(r"read\(fd: 0")
    send_line(recorder)
    trace = tracer.finish(replayer)
    assert trace.stderr == "" and trace.bodies()[-1] == "+++ exited with 0 +++"
    assert recorder.stderr and recorder.stderr.read() == "spoken\n"


@host
def test_sigkill_leaves_the_whole_blocks(tracer: Tracer) -> None:
    recording = tracer.directory / "calltap.data"
    recorder = tracer.spawn(CALLTAP, "record", "sh", "-c", "echo ready; read x")
    assert read_line(recorder) == "ready"
    wait_until(lambda: "read(fd: 0" in run([CALLTAP, "-i", recording]).stderr, "it is saved")
    recorder.send_signal(signal.SIGKILL)
    recorder.wait()
    trace = tracer.text("-i", recording)
    assert "was cut short" in trace.stderr and "read(fd: 0" in trace.bodies()[-1]


@host
def test_full_disk_leaves_the_whole_blocks(tracer: Tracer) -> None:
    done = run(["prlimit", "--fsize=200000", CALLTAP, "record", *flood(200_000)],
               cwd=tracer.directory)
    assert done.returncode == 0 and "cannot write the trace to calltap.data" in done.stderr
    trace = tracer.json("-i", "calltap.data")
    kept = positions(trace)
    assert 0 < len(kept) < 200_000 and kept == list(range(len(kept)))
    assert "was cut short" in trace.stderr


@host
def test_damage_is_named_after_the_events_before_it(tracer: Tracer) -> None:
    recording = record(tracer, *flood(40_000))
    whole = recording.read_bytes()
    start, end = block_ends(whole)[-3:-1]
    for damaged, fault in [
        (whole[:end - 9] + bytes([whole[end - 9] ^ 1]) + whole[end - 8:], "fails its checksum"),
        (whole[:start] + whole[end:], "missing or out of place"),
        (whole[:start] + bytes(len(whole) - start), "impossible size"),
    ]:
        recording.write_bytes(damaged)
        trace = tracer.json("-i", recording, status=1)
        assert re.fullmatch(rf"calltap: .* damaged from byte {start} on .*{fault}.*\n",
                            trace.stderr)
        assert 0 < len(positions(trace)) <= 40_000


@host
def test_files_that_are_no_recording_for_this_calltap(tracer: Tracer) -> None:
    recording = record(tracer, "true")
    whole = recording.read_bytes()
    tracer.output.write_text("an earlier trace")
    for contents, message in [
        (b"", "is empty"),
        (b"PERFILE2" + bytes(100), "perf trace -i"),
        (b"     0.000 ( 0.1 ms): cat/1 close(fd: 3) = 0\n", "not a calltap recording"),
        (whole.replace(b"\r\n", b"\n"), "copied as text"),
        (whole[:12] + struct.pack("<I", 999) + whole[16:], "version 999"),
        (whole[:20], "cut short before its first whole block"),
    ]:
        recording.write_bytes(contents)
        assert message in refusal("-i", recording, "-o", tracer.output, status=1)
    assert "No such file" in refusal("-i", tracer.directory / "none", status=1)
    assert "Is a directory" in refusal("-i", tracer.directory, status=1)
    assert tracer.output.read_text() == "an earlier trace"


@host
def test_options_that_do_not_apply_are_refused(tracer: Tracer) -> None:
    recording = record(tracer, "true")
    whole = recording.read_bytes()
    for arguments, message in [
        (["-i", recording, "true"], "runs nothing"),
        (["-u", "root", "-i", recording], "--uid acts while tracing"),
        (["-i", recording, "--no-inherit"], "needs -p"),
        (["-i", recording, "-F", "all"], "page faults were not recorded"),
        (["-i", recording, "-o", recording], "would overwrite"),
        (["record", "--format", "json", "true"], "give it to `calltap -i`"),
        (["record", "-i", recording], "to read one"),
        (["--max-size", "1M", "true"], "calltap record"),
        (["record", "--max-size", "1K", "true"], "at least"),
        (["record", "--max-size", "1M", "-o", "-", "true"], "name a file"),
    ]:
        assert message in refusal(*arguments, status=2, cwd=tracer.directory)
    assert recording.read_bytes() == whole


@host
def test_earlier_recording_is_kept(tracer: Tracer) -> None:
    recording = record(tracer, "true")
    first = recording.read_bytes()
    refusal("record", "no-such-command", status=127, cwd=tracer.directory)
    assert recording.read_bytes() == first
    record(tracer, "true", env=os.environ | {"SUDO_UID": "1234", "SUDO_GID": "1234"})
    assert recording.with_suffix(".data.old").read_bytes() == first != recording.read_bytes()
    assert (recording.stat().st_mode & 0o777, recording.stat().st_uid) == (0o600, 1234)


@host
def test_max_size_keeps_the_newest_events(tracer: Tracer) -> None:
    limit, calls = 128 << 10, 300_000
    recording = record(tracer, "--max-size", "128K", *flood(calls),
                       env=os.environ | {"SUDO_UID": "1234", "SUDO_GID": "1234"})
    assert [path.name for path in tracer.directory.iterdir()] == [recording.name]
    assert limit / 2 < recording.stat().st_size <= limit
    assert (recording.stat().st_mode & 0o777, recording.stat().st_uid) == (0o600, 1234)
    trace = tracer.json("-i", recording)
    kept = positions(trace)
    assert kept == list(range(calls - len(kept), calls))
    assert trace.stderr == (
        f"calltap: --max-size dropped the first {kept[0]} events of '{recording}'\n")


@host
def test_slow_replay_shows_progress_on_a_terminal(tracer: Tracer) -> None:
    whole = record(tracer, *flood(1000)).read_bytes()
    master, slave = pty.openpty()
    os.set_blocking(master, False)
    shown = bytearray()
    replayer = tracer.start("-i", "-", stderr=slave)
    assert replayer.stdin
    last_block = block_ends(whole)[-2]
    os.write(replayer.stdin.fileno(), whole[:last_block])
    tracer.wait_for("exited with 0")
    with pytest.raises(subprocess.TimeoutExpired):
        replayer.wait(timeout=0.6)
    os.write(replayer.stdin.fileno(), whole[last_block:])
    replayer.communicate(timeout=PATIENCE)
    wait_until(lambda: shown.extend(read_available(master)) or shown.endswith(b"\r\33[K"),
               "the progress is erased")
    assert b"calltap: 1002 events replayed" in shown
    os.close(master)
    os.close(slave)


def read_available(fd: int) -> bytes:
    try:
        return os.read(fd, 4096)
    except BlockingIOError:
        return b""


@host
def test_first_json_object_names_the_host_and_the_start(tracer: Tracer) -> None:
    before = time.time_ns()
    recording = record(tracer, "true")
    for arguments in (["true"], ["-s", "true"], ["-i", recording]):
        first, *others = tracer.json(*arguments).events()
        assert first["host"] == os.uname().nodename
        assert before < first["start_unix_ns"] < time.time_ns()
        assert 0 <= first.get("time_ns", first["start_ns"]) - first["start_ns"] < PATIENCE * 1e9
        assert others and not any("host" in other for other in others)


@host
def test_documented_jq_query_counts_missing_files(tracer: Tracer) -> None:
    recording = record(tracer, "sh", "-c", "for i in $(seq 50); do true </no/file; done; :")
    tracer.json("-i", recording).path.rename(tracer.directory / "web1.json")
    [query] = re.findall(r"^jq .*", (ROOT / "docs/queries.md").read_text(), re.M)
    assert run(["sh", "-c", query], cwd=tracer.directory).stdout.split()[:2] == ["50", "/no/file"]


@host
def test_strace_s_format_has_times_but_no_cpus(tracer: Tracer) -> None:
    replay: list[Argument] = ["-i", record(tracer, "true")]
    time_ns = tracer.json(*replay).events()[0]["time_ns"]
    stamp = tracer.text(*replay, "--format", "strace", "-T").text().split()[1]
    assert stamp == f"{time_ns // 10**9}.{time_ns // 1000 % 10**6:06}"
    assert "--show-cpu" in refusal(*replay, "--format", "strace", "--show-cpu", status=2)
