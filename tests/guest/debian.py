"""Fetching Debian packages of any suite and architecture without installing them."""

import os
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .process import RigError, run

KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
UNUSED_PATHS = ("./usr/share/doc", "./usr/share/info", "./usr/share/locale", "./usr/share/man")


def mirror_for(suite: str) -> str:
    if suite.endswith("-security"):
        label, variable = "Debian-Security", "CALLTAP_DEBIAN_SECURITY_MIRROR"
    else:
        label, variable = "Debian", "CALLTAP_DEBIAN_MIRROR"
    if os.environ.get(variable):
        return os.environ[variable]
    mirrors = run("apt-get", "indextargets", "--format", "$(REPO_URI)", f"Label: {label}").split()
    if not mirrors:
        raise RigError(
            f"apt knows no mirror for Debian {suite}: "
            f"run 'apt-get update', or set {variable} to a mirror's URL"
        )
    return mirrors[0]


def unpack(package: Path, destination: Path) -> None:
    # dpkg -x would replace the links of a merged /usr with directories.
    extract = ["tar", "-x", "--keep-directory-symlink", "--no-same-owner", "-C", str(destination)]
    extract += [f"--exclude={path}" for path in UNUSED_PATHS]
    with subprocess.Popen(["dpkg-deb", "--fsys-tarfile", package], stdout=subprocess.PIPE) as deb:
        extracted = subprocess.run(extract, stdin=deb.stdout)
    if deb.returncode != 0 or extracted.returncode != 0:
        raise RigError(f"cannot unpack {package.name} into {destination}")


class Archive:
    """An apt with state of its own, in which nothing is installed."""

    def __init__(self, state: Path, architecture: str, suites: Iterable[str]) -> None:
        self._state = state
        (state / "lists/partial").mkdir(parents=True)
        (state / "archives/partial").mkdir(parents=True)
        (state / "status").touch()
        (state / "sources.list").write_text(
            "".join(f"deb [signed-by={KEYRING}] {mirror_for(s)} {s} main\n" for s in suites)
        )
        settings = {
            "APT::Architecture": architecture,
            "APT::Architectures": architecture,
            "APT::Install-Recommends": "false",
            "Acquire::Languages": "none",
            "Acquire::Retries": "3",
            "Debug::NoLocking": "true",
            "Dir::Cache": state,
            "Dir::Etc::SourceList": state / "sources.list",
            "Dir::Etc::SourceParts": "-",
            "Dir::State": state,
            "Dir::State::status": state / "status",
        }
        # The host's hooks would refresh its own caches and daemons after our update.
        (state / "apt.conf").write_text(
            "#clear APT::Update;\n"
            + "".join(f'{name} "{value}";\n' for name, value in settings.items())
        )
        self._apt("apt-get", "update", "--error-on=any")

    def names(self, prefix: str) -> list[str]:
        return self._apt("apt-cache", "pkgnames", prefix).split()

    def unpack(self, packages: Iterable[str], destination: Path) -> None:
        for package in self._download(packages):
            unpack(package, destination)

    def extract(self, package: str, member: str, destination: Path) -> None:
        """Unpack one file, and stop there: the rest of a debug package takes minutes."""
        command: list[str | Path] = ["dpkg-deb", "--fsys-tarfile", *self._download([package])]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as deb:
            tar: list[str | Path] = ["tar", "-x", "--occurrence", "-C", destination, member]
            if subprocess.run(tar, stdin=deb.stdout).returncode != 0:
                raise RigError(f"cannot unpack {member} from {package}")

    def with_dependencies(self, packages: Iterable[str]) -> list[str]:
        plan = self._apt("apt-get", "install", "--simulate", *packages)
        return [line.split()[1] for line in plan.splitlines() if line.startswith("Inst ")]

    def _download(self, packages: Iterable[str]) -> list[Path]:
        downloads = Path(tempfile.mkdtemp(dir=self._state))
        self._apt("apt-get", "download", *packages, cwd=downloads)
        return sorted(downloads.glob("*.deb"))

    def _apt(self, program: str, *arguments: str, cwd: Path | None = None) -> str:
        return run(program, "-qq", "-c", self._state / "apt.conf", *arguments, cwd=cwd)


@contextmanager
def open_archive(architecture: str, suites: Iterable[str]) -> Iterator[Archive]:
    # Package lists are never kept: old ones name files that the mirror has dropped.
    with tempfile.TemporaryDirectory(prefix="calltap-apt-") as state:
        yield Archive(Path(state), architecture, suites)
