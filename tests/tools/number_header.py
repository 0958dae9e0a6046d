"""Writes syscalls/numbers.def as a C header, for programs that outrun the system's headers."""
import sys
from pathlib import Path

COLUMNS = ["__x86_64__", "__i386__", "__aarch64__", "__s390x__"]


def main() -> None:
    lines = Path(sys.argv[1]).read_text().splitlines()
    rows = [line.rstrip(",").split() for line in lines if line.startswith("\t")]
    print("#pragma once")
    for column, macro in enumerate(COLUMNS, start=1):
        print(f"#ifdef {macro}")
        for row in rows:
            if row[column].isdigit() and int(row[column]) < 512:
                print(f"#define NR_{row[0]} {row[column]}")
        print("#endif")


main()
