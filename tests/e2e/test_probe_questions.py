"""`calltap probe`, and what is said about a probe that cannot be. Neither needs privilege."""
import random
import re
from pathlib import Path

import pytest

from harness import CALLTAP, Argument, program, run
from probing import SOURCES, ask, build

pytestmark = pytest.mark.host

PROBED = program("probed/probed-O2")


def complaint(*arguments: Argument) -> str:
    done = run([CALLTAP, "probe", *arguments])
    assert done.returncode in (1, 2) and done.stdout == "" and done.stderr.count("\n") == 1
    return done.stderr


def test_functions_include_inlined_ones() -> None:
    assert ask("-F", "call_*", "-x", PROBED).split() == [
        "call_copies", "call_in_children", "call_with_values"]


def test_lines_with_code_have_numbers() -> None:
    lines = ask("-x", program("probed/probed-O0"), "-L", "handle:2-4").splitlines()
    assert re.fullmatch(r"<handle@.*probed\.c:\d+>", lines[0])
    assert lines[1:] == ["      2  \tint total = req->id + n;", "", "      4  \tsink = total;"]


def test_sources_that_have_moved_and_have_crlf(tmp_path: Path) -> None:
    text = (SOURCES / "probed.c").read_bytes().replace(b"sink = total", b"sink = \x1btotal")
    (tmp_path / "probed.c").write_bytes(b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"))
    listing = ask("-x", PROBED, "-s", tmp_path, "-L", "handle:4+1")
    assert listing.splitlines()[1:] == ["      4  \tsink = ?total;"]


def test_variables_and_their_ranges() -> None:
    def rows(*flags: str) -> list[list[str]]:
        lines = ask("-x", PROBED, "-V", "handle:5", *flags).splitlines()[1:]
        return [re.split(r" {2,}", line.strip()) for line in lines]

    assert [row[:2] for row in rows()] == [
        ["struct request *", "req"], ["int", "n"], ["int", "total"]]
    starts = {row[1]: int(row[2].split("-")[0], 16) for row in rows("--range")}
    assert starts["req"] == 0 < starts["total"]


@pytest.mark.x86_64
def test_definition() -> None:
    assert re.fullmatch(
        rf"probe:handle at handle\+0x0 \({PROBED}:0x\w+\)\n"
        r"    req: 64 bytes at %di\n    half: s16 = u16\[%di\+22\]\n"
        r"    name: string at u64\[%di\+8\]\n",
        ask("-x", PROBED, "-D", "handle *req req->narrow.half req->name"))


@pytest.mark.parametrize("spec, message", [
    ("hanlde", "no function 'hanlde' in .*; did you mean 'handle'"),
    ("handle rq", "no variable 'rq' at handle; did you mean 'req'"),
    ("handle req->nmae", "did you mean 'name'. there is: id, name, state, narrow, .*bits, ratio"),
    ("handle *n", "'n' is int, not a pointer"),
    ("handle req->pair[2]", "has no element 2"),
    ("handle req->", "a member should come at its end"),
    ("handle n:u7", "unknown type in 'n:u7'"),
    ("handle %nope", "no register 'nope'"),
    ("handle $retval", "write handle%return"),
    ("handle%return req", "'req' is gone when handle returns"),
    ("handle:3", "no code begins at handle:3; the nearest lines are 2 and 4"),
    ("handle;goto*", "no line with code matches"),
    ("handle@other.c", "no function 'handle' in other.c"),
    ("other.c:3", "comes from a file 'other.c'"),
    ("call_copies%return", "inlined wherever it is called"),
    ("%sdt_a:b", "no marker"),
    ("handle:x", "names no place"),
    ("", "names no place"),
    ("handle " + "*" * 1000 + "req", "nests too deeply"),
])
def test_mistakes(spec: str, message: str) -> None:
    assert re.search(message, complaint("-x", PROBED, "-D", spec))


def test_files_that_are_not_programs(tmp_path: Path) -> None:
    cut = tmp_path / "cut"
    cut.write_bytes(Path(PROBED).read_bytes()[:5000])
    unlinked = build(tmp_path / "unlinked.o", "gcc", "plugin.c", "-c")
    for path, message in [(cut, "damaged ELF file"), (SOURCES / "probed.c", "not an ELF file"),
                          (tmp_path, "not an ELF file"), (tmp_path / "none", "No such file"),
                          (unlinked, "is not linked")]:
        assert message in complaint("-x", path, "-F")
    assert "is not a kernel" in complaint("-k", PROBED, "-V", "handle")


def test_a_damaged_file_never_crashes(tmp_path: Path) -> None:
    original, damaged, chance = Path(PROBED).read_bytes(), tmp_path / "damaged", random.Random(5)
    questions = [("-D", "* $vars"), ("-D", "handle:5 *req settings"), ("-D", "*%return"),
                 ("-L", "twice")]
    for _ in range(40):
        data = bytearray(original)
        for _ in range(30):
            data[chance.randrange(len(data))] = chance.randrange(256)
        damaged.write_bytes(data)
        for question in questions:
            assert run([CALLTAP, "probe", "-x", damaged, *question]).returncode in (0, 1)
