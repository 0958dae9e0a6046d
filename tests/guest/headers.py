"""Recent kernel UAPI headers, for every architecture."""

from pathlib import Path

from .cache import cached
from .debian import open_archive
from .process import exit_with

SUITE = "trixie-backports"


def include_directory() -> Path:
    """Return the headers' usr/include. Each architecture's asm/ is under its triplet."""
    return cached("headers", SUITE, _fetch) / "usr/include"


def _fetch(entry: Path) -> None:
    with open_archive("amd64", [SUITE]) as archive:
        archive.unpack(["linux-libc-dev"], entry)


def main() -> int:
    print(include_directory())
    return 0


if __name__ == "__main__":
    exit_with(main)
