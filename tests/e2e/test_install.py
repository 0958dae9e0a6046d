"""What is installed: the program, its manual page and completion, and the Debian package."""
import os
import pty
import re
import select
import stat
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest

from harness import BUILD, CALLTAP, PATIENCE, ROOT, Tracer, run

pytestmark = pytest.mark.host


@pytest.fixture(scope="module")
def prefix(tmp_path_factory: pytest.TempPathFactory) -> Path:
    root = tmp_path_factory.mktemp("root")
    done = run(["meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", root])
    assert done.returncode == 0, done.stdout
    return next(root.rglob("bin/calltap")).parents[1]


def assert_traces_alone(prefix: Path, tracer: Tracer) -> None:
    """With no PATH to find a compiler on, and away from the checkout."""
    program = prefix / "bin/calltap"
    assert not program.stat().st_mode & (stat.S_ISUID | stat.S_ISGID)
    assert "security.capability" not in os.listxattr(program)
    done = run([program, "-e", "openat", "/bin/cat", "/etc/passwd"], cwd=tracer.directory,
               env={"PATH": "/nowhere"})
    assert done.returncode == 0 and 'filename: "/etc/passwd"' in done.stderr


def test_installed_program_traces(prefix: Path, tracer: Tracer) -> None:
    assert_traces_alone(prefix, tracer)


@pytest.mark.all_only
def test_package_traces(tracer: Tracer) -> None:
    subprocess.run([ROOT / "scripts/package", tracer.directory], check=True)
    package, = tracer.directory.glob("calltap_*.deb")
    assert "clang" not in run(["dpkg-deb", "-f", package, "Depends"]).stdout
    subprocess.run(["dpkg", "-x", package, tracer.directory / "root"], check=True)
    assert_traces_alone(tracer.directory / "root/usr", tracer)


def test_package_has_the_version_and_needs_of_the_build() -> None:
    version = run([CALLTAP, "--version"]).stdout.split()[1]
    assert (ROOT / "debian/changelog").read_text().startswith(f"calltap ({version})")
    needs = set(re.findall(r"^ ([\w-]+).*,$", (ROOT / "debian/control").read_text(), re.M))
    implied = {"gcc", "libc6-dev", "ninja-build", "python3"}
    assert set((ROOT / "scripts/packages.txt").read_text().split()) <= needs | implied


def test_manual_page_has_every_line_of_help(prefix: Path) -> None:
    done = run(["groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=200n",
                prefix / "share/man/man1/calltap.1"])
    assert (done.returncode, done.stderr) == (0, "")
    page = " ".join(done.stdout.split())
    for command in ([], ["strace"], ["probe"]):
        options = re.findall(r"^ +(-.*)", run([CALLTAP, *command, "--help"]).stdout, re.M)
        assert len(options) > 10
        assert [line for line in options if " ".join(line.split()) not in page] == []


class Shell:
    """An interactive shell on a terminal, with the installed completion."""

    SET_UP = {
        "bash": "XDG_DATA_DIRS={0}/share; . /usr/share/bash-completion/bash_completion",
        "zsh": "fpath+={0}/share/zsh/site-functions; autoload compinit; compinit -uD; bindkey -e",
    }

    def __init__(self, name: str, prefix: Path) -> None:
        self.terminal, other_end = pty.openpty()
        self.process = subprocess.Popen(
            [name, "--norc" if name == "bash" else "-f", "-i"], cwd=prefix,
            stdin=other_end, stdout=other_end, stderr=other_end, start_new_session=True,
            env={"PATH": f"{prefix}/bin:/usr/bin:/bin", "TERM": "vt100", "HISTFILE": ""},
        )
        os.close(other_end)
        self.ask(self.SET_UP[name].format(prefix) + r"; printf '<%s>\n' ready" + "\n")

    def ask(self, keys: str) -> str:
        """Returns what is printed between angle brackets, once the next prompt takes keys."""
        os.write(self.terminal, keys.encode())
        shown = b""
        while not (match := re.search(rb"(?s)<(?!%s)([^>]*)>\r\n.*\x1b\[\?2004h", shown)):
            assert select.select([self.terminal], [], [], PATIENCE)[0], shown
            shown += os.read(self.terminal, 4096)
        return match[1].decode()

    def complete(self, typed: str) -> str:
        return self.ask(f"{typed}\t\x01f() {{ printf '<%s>\\n' \"$*\"; }}; f \n")

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self.terminal)


@pytest.fixture(scope="module", params=["bash", "zsh"])
def shell(request: pytest.FixtureRequest, prefix: Path) -> Iterator[Shell]:
    started = Shell(request.param, prefix)
    yield started
    started.close()


@pytest.mark.parametrize("typed, rest", [
    ("doct", "or"),
    ("--call-g", "raph"),
    ("--call-graph dw", "arf"),
    ("--format=js", "on"),
    ("record --overflow ho", "ld"),
    ("-Te read,perf_ev", "ent_open"),
    ("-e %netw", "ork"),
    ("list perf_ev", "ent_open"),
    ("--run-as nobod", "y"),
    ("-o bin/call", "tap"),
    ("strace -X verb", "ose"),
    ("strace -fe trace=perf_ev", "ent_open"),
    ("--format=json -T basena", "me"),
    ("-e read -- cat bin/call", "tap"),
])
def test_completion(shell: Shell, typed: str, rest: str) -> None:
    assert shell.complete(f"calltap {typed}") == f"calltap {typed}{rest}"
