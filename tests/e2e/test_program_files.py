"""Compiling the user's BPF programs, their cache, and what is said of bad ones."""
import os
import shutil
import stat
from pathlib import Path

import pytest

from harness import CALLTAP, Argument, Tracer, program, run

pytestmark = pytest.mark.host
SEEKER = program("bpf/seeker")
# These need no header, and so compile quickly.
SEC = "#define SEC(name) __attribute__((section(name), used))\n"
LICENSE = 'char _license[] SEC("license") = "GPL";\n'
HOOK = 'SEC("syscalls:sys_enter_lseek") int hook(void *call) { seen = VALUE; return 0; }\n'


def write(tracer: Tracer, text: str, name: str = "prog.c") -> Path:
    source = tracer.directory / name
    source.write_text(text)
    return source


def compile_object(source: Path, *options: str) -> Path:
    done = run(["clang", "-O2", *options, "-c", source, "-o", source.with_suffix(".o")])
    assert done.returncode == 0, done.stderr
    return source.with_suffix(".o")


def seen(tracer: Tracer, *arguments: Argument) -> int:
    [event] = tracer.json(*arguments, SEEKER, 1).events("summary")
    return int(event["args"]["value"])


def refusal(tracer: Tracer, *arguments: Argument, **options: object) -> str:
    done = run([CALLTAP, *arguments, shutil.which("touch") or "", "ran"], cwd=tracer.directory,
               **options)
    assert done.returncode == 1 and not (tracer.directory / "ran").exists(), done.stderr
    return done.stderr


def test_cache_is_private_and_notices_each_change(tracer: Tracer, program_cache: Path) -> None:
    clang = write(tracer, '#!/bin/sh\necho >>"$0.runs"\nexec clang "$@"\n', "counting")
    clang.chmod(0o700)
    header = write(tracer, "#define BASE 1\n", "my #1 header.h")
    source = write(tracer, f'#include "{header.name}"\n{SEC}int seen;\n{HOOK}{LICENSE}')

    def outcome(value: str = "BASE") -> tuple[int, int]:
        result = seen(tracer, "-e", source, "--clang-path", clang, "--clang-opt",
                      f"-Wall '-DVALUE={value}'")
        return result, len(Path(f"{clang}.runs").read_text())

    assert [outcome(), outcome()] == [(1, 1), (1, 1)]
    [entry] = program_cache.iterdir()
    assert [stat.S_IMODE(path.stat().st_mode) for path in (program_cache, entry)] == [0o700, 0o600]
    header.write_text("#define BASE 2\n")
    assert outcome() == (2, 2)
    entry.write_bytes(entry.read_bytes()[:-1] + b"?")
    assert outcome() == (2, 3)
    clang.write_text(clang.read_text() + "\n")
    assert outcome() == (2, 4)
    assert outcome("BASE + 1") == (3, 5)
    os.chown(program_cache, 65534, -1)
    assert outcome() == (2, 6)


@pytest.mark.parametrize("name", ["my prog.c", "a,b.c", "-prog.c"])
def test_source_as_windows_saves_it(tracer: Tracer, name: str) -> None:
    text = f"\ufeff{SEC}#define VALUE \\\n 5\nint seen;\n{HOOK}{LICENSE}".replace("\n", "\r\n")
    write(tracer, text, name)
    assert seen(tracer, "-e", name if "," in name else f"close, {name}") == 5


def test_bare_object_needs_no_debug_information(tracer: Tracer) -> None:
    source = write(tracer, SEC + LICENSE + f"""
        int _version SEC("version") = 0x40200;
        static __attribute__((noinline)) int is_odd(long number) {{ return number & 1; }}
        SEC("exec={SEEKER};func=seek offset")
        int keep(void *ctx, int err, long offset) {{ return is_odd(offset); }}""")
    trace = tracer.json("-e", compile_object(source, "-target", "bpf"), SEEKER, 4,
                        env={"PATH": "/nowhere"})
    assert [event["args"] for event in trace.events("probe")] == [{"offset": 1}, {"offset": 3}] * 2


def test_compile_error_is_shown_as_clang_gave_it(tracer: Tracer) -> None:
    write(tracer, "int broken(void)\n{\n\treturn missing;\n}\n")
    message = refusal(tracer, "-e", "prog.c")
    assert message.startswith("prog.c:3:9: error: use of undeclared identifier 'missing'\n")
    assert message.endswith("\ncalltap: prog.c does not compile\n")


def test_rejection_names_the_line_and_the_reason(tracer: Tracer) -> None:
    write(tracer, SEC + LICENSE + """char table[4];
        SEC("syscalls:sys_enter_read") int hook(long *call)
        {
            table[(unsigned char)call[2]] = 1;
            return 0;
        }""")
    message = refusal(tracer, "-e", "prog.c")
    assert "prog.c:6: the verifier rejected `table[(unsigned char)call[2]] = 1;` in hook(): R" \
        in message
    assert "outside of the allowed memory range" in message and message.count("\n") == 1
    assert "\nprocessed " in refusal(tracer, "-v", "-e", "prog.c")


def hook(section: str, parameters: str = "", body: str = "") -> str:
    return f'{SEC}SEC("{section}") int hook(void *ctx{parameters}) {{ {body} return 0; }}\n'


@pytest.mark.parametrize("text, expected", [
    (hook("sched:sched_switch"), "has no license; add the line: license(GPL);"),
    (hook("sched:sched_switch") + LICENSE.replace("GPL", "Mine"), "has the license 'Mine'"),
    (SEC + LICENSE, "has no hook"),
    (SEC + LICENSE + 'SEC("sched:sched_switch") void hook(void) {}\n', "must return an int"),
    (hook("fork=fork_init") + LICENSE, "it is __init code"),
    (hook("xdp") + LICENSE, 'SEC("xdp"): that is no place where a traced task runs'),
    (hook("syscalls:sys_enter_opnat") + LICENSE, "did you mean 'openat'?"),
    (hook("sched:sched_swich") + LICENSE, "did you mean 'sched:sched_switch'?"),
    (hook("tp_btf/nothing") + LICENSE, "the kernel's BTF has no 'nothing'"),
    (hook("tp/sched/nothing") + LICENSE, "cannot attach to 'sched/nothing'"),
    (hook(f"exec={SEEKER};func=sek") + LICENSE, "'seek'"),
    (hook(f"exec={SEEKER};func=seek file offset orig file->fd") + LICENSE, "too many arguments"),
    (hook(f"exec={SEEKER};func=seek offset", ", int err, long a, long b") + LICENSE,
     "hook() has too many arguments: it takes 2 after ctx and err, and the section names 1"),
    (hook(f"exec={SEEKER};func=seek offset", ", long offset") + LICENSE,
     "hook() would get err as its 'offset'; put `int err` after ctx"),
    (hook("sched:sched_switch", body="((void (*)(void))0x63740002)();") + LICENSE,
     "only a syscall's hook can call hide_syscall()"),
], ids=lambda value: "" if "\n" in value else value)
def test_bad_program_gets_one_line(tracer: Tracer, text: str, expected: str) -> None:
    message = refusal(tracer, "-e", compile_object(write(tracer, text), "-g", "-target", "bpf"))
    assert expected in message and message.count("\n") == 1


def test_bad_file_gets_one_line(tracer: Tracer) -> None:
    source = write(tracer, hook("sched:sched_switch") + LICENSE)
    whole = Path(program("bpf/hooks.bpf.o")).read_bytes()
    other_order = "bpfeb" if whole[5] == 1 else "bpfel"
    for contents, expected in [
        (compile_object(source, "-target", other_order).read_bytes(), "has the wrong byte order"),
        (compile_object(source).read_bytes(), "is not a BPF object"),
        (b"int main;\n", "is not a BPF object"),
        (b"", "is not a BPF object"),
        (whole[:len(whole) // 2], "is damaged or cut short"),
    ]:
        (tracer.directory / "bad.o").write_bytes(contents)
        message = refusal(tracer, "-e", "bad.o")
        assert message.startswith(f"calltap: bad.o {expected}") and message.count("\n") == 1
    assert "cannot read the program none.c: No such file" in refusal(tracer, "-e", "none.c")
    assert "needs clang" in refusal(tracer, "-e", source, env={"PATH": "/nowhere"})
    assert "cannot run 'gone'" in refusal(tracer, "-e", source, "--clang-path", "gone")
