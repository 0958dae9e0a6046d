"""What pointers and fds lead to."""
import re
import shutil

import pytest

from harness import Event, Tracer, program, read_line, send_line

CONTENTS = program("contents")


def exact_bytes(event: Event, place: str, shown: str) -> bytes:
    return bytes.fromhex(event["bytes"][place]) if place in event["bytes"] else shown.encode()


def test_paths_print_whole_wherever_they_are(tracer: Tracer) -> None:
    path = "/" + "/".join(f"directory-{number}" for number in range(250))
    trace = tracer.json("-e", "faccessat", CONTENTS, "hard_paths", path)
    shown = [call["args"]["filename"] for call in trace.calls()]
    assert shown[-3:] == [path, path, trace.stdout.strip()]


@pytest.mark.parametrize("is_script", [False, True])
def test_execve_shows_arguments_that_were_never_touched(tracer: Tracer, is_script: bool) -> None:
    target = tracer.directory / "target"
    if is_script:
        target.write_text("#!/bin/sh\n")
        target.chmod(0o755)
    else:
        shutil.copy("/bin/true", target)
    call = tracer.json("-e", "execve", CONTENTS, "untouched_exec", target).calls()[1]
    assert call["args"] == {"filename": str(target), "argv": ["zero", "one"], "envp": ["A=b"]}


def test_blocked_call_shows_at_once_with_the_path_that_it_got(tracer: Tracer) -> None:
    calltap = tracer.start("-e", "openat", CONTENTS, "overwritten_path")
    assert read_line(calltap) == "blocked"
    tracer.wait_for(r'openat\(dfd: CWD, filename: "original-fifo", flags: RDONLY\) \.\.\.\n')
    send_line(calltap)
    trace = tracer.finish(calltap)
    assert any(re.fullmatch(r" \.\.\. \[continued\]: openat\(\) = \d+", body)
               for body in trace.bodies())
    assert "XXX" not in trace.text()


def test_huge_execve_is_exact_under_a_high_limit(tracer: Tracer) -> None:
    call = tracer.json("-e", "execve", "--string-limit", "128K", CONTENTS, "huge_exec").calls()[1]
    expected = [f"argument-{number}" for number in range(5000)]
    expected[1:3] = ["", "".join(chr(ord("a") + index % 26) for index in range(100 << 10))]
    assert call["args"]["argv"] == expected
    assert "cut" not in call


def test_huge_execve_has_marked_cuts_by_default(tracer: Tracer) -> None:
    body = [body for body in tracer.text("-e", "execve", CONTENTS, "huge_exec").bodies()
            if "/bin/true" in body][0]
    assert re.search(r'\["argument-0", "", "[a-z]{4096}"\.\.\., "argument-3", ', body)
    assert '"argument-255", ...], envp: [])' in body


def test_each_write_shows_the_file_that_it_went_to(tracer: Tracer) -> None:
    calls = tracer.json("-e", "write", CONTENTS, "changing_fds").calls()
    here = tracer.directory
    assert {call["args"]["buf"]: list(call.get("fds", {}).values()) for call in calls} == {
        "opened": [f"{here}/first"],
        "replaced": [f"{here}/before/second"],
        "neighbour": [f"{here}/third"],
        "again": [f"{here}/before/second"],
        "moved": [f"{here}/after/second"],
        "unlinked": [f"{here}/after/second (deleted)"],
        "closed": [],
    }
    assert calls[-1]["errno"] == "EBADF"


def test_fds_are_named_as_proc_names_them(tracer: Tracer) -> None:
    trace = tracer.json("-e", "fdatasync", CONTENTS, "kinds_of_file")
    shown = [f"{fd}<{path}>" for call in trace.calls() for fd, path in call["fds"].items()]
    assert shown == trace.stdout.splitlines()


@pytest.mark.host
def test_hostile_text_stays_text(tracer: Tracer) -> None:
    text = tracer.text(CONTENTS, "hostile_text").text()
    assert re.fullmatch(r"[ -~\n]*", text)
    escaped = r"\33[2J\n\"\\\377\303\233"
    literal = re.escape(escaped)
    assert re.search(rf"{literal}>/\d+ write\(fd: \d+<.*/{literal}\\76>, ", text)
    assert f'argv: ["{escaped}>"]' in text


def test_hostile_text_can_be_recovered_from_json(tracer: Tracer) -> None:
    name = b'\33[2J\n"\\\xff\xc3\x9b>'
    trace = tracer.json("-e", "write,execve", CONTENTS, "hostile_text")
    _, write, execve = trace.calls()
    (fd, path), = write["fds"].items()
    assert re.fullmatch(r"[ -~\n]*", trace.text())
    assert exact_bytes(write, "comm", write["comm"]) == name
    assert exact_bytes(write, "args.buf", write["args"]["buf"]) == name
    assert exact_bytes(write, f"fds.{fd}", path) == bytes(tracer.directory) + b"/" + name
    assert exact_bytes(execve, "args.argv[0]", execve["args"]["argv"][0]) == name


@pytest.mark.parametrize("limit, size", [(0, 10), (1 << 20, 1 << 20), (5000, 5001)])
def test_string_limit_is_exact(tracer: Tracer, limit: int, size: int) -> None:
    call, = tracer.json("-e", "pwrite64", "--string-limit", limit,
                        CONTENTS, "big_write", size).calls()
    assert call["args"]["buf"] == "".join(chr(ord("a") + index % 23) for index in range(limit))
    assert call.get("cut") == (["args.buf"] if size > limit else None)


def test_unknown_numbers_print_raw(tracer: Tracer) -> None:
    bodies = tracer.text(CONTENTS, "unknown_numbers").bodies()
    missing = " = -1 ENOSYS (Function not implemented)"
    assert [body for body in bodies if body.startswith("syscall_")] == [
        "syscall_500(arg0: 0x1, arg1: 0x2, arg2: 0x3, arg3: 0x4, arg4: 0x5, arg5: 0x6)" + missing,
        "syscall_9999(arg0: 0, arg1: 0, arg2: 0, arg3: 0, arg4: 0, arg5: 0xabc)" + missing,
    ]


@pytest.mark.x86_64
def test_abi_is_chosen_for_each_call(tracer: Tracer) -> None:
    compat, native = tracer.json("-e", "access,dup2", CONTENTS, "both_abis").calls()[-2:]
    assert (compat["name"], compat["abi"], compat["errno"]) == ("access", "i386", "ENOENT")
    assert compat["args"] == {"filename": "/by-int-0x80", "mode": "R_OK"}
    assert (native["name"], native["args"]) == ("dup2", {"oldfd": -1, "newfd": -2})
    assert "abi" not in native


@pytest.mark.host
def test_perf_event_attr_of_a_real_program(tracer: Tracer) -> None:
    text = tracer.text("-e", "perf_event_open", "perf", "stat", "-e", "task-clock", "true").text()
    assert re.search(
        r"perf_event_open\(attr_uptr: \{ type: 1 \(PERF_TYPE_SOFTWARE\), size: \d+, "
        r"config: 0x1 \(PERF_COUNT_SW_TASK_CLOCK\), .*disabled: 1, inherit: 1, .*\}, "
        r"pid: \d+ \(perf(-exec)?\), cpu: -1, group_fd: -1, flags: FD_CLOEXEC\) += \d+", text)
