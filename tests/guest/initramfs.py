"""The initramfs of one boot, which carries the command to run."""

import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

from .catalog import CHECKOUT, Guest
from .process import run


def write_initramfs(guest: Guest, fixed_part: Path, command: Sequence[str], image: Path) -> None:
    tree = image.with_suffix(".tree")
    shutil.copytree(fixed_part, tree)
    shutil.copy(Path(__file__).with_name("init.sh"), tree / "init")
    shutil.copy(Path(__file__).with_name("supervise.sh"), tree / "supervise")
    (tree / "checkout-path").write_text(str(CHECKOUT))
    (tree / "command").write_text(_command_script(guest, command))
    names = "".join(f"{path.relative_to(tree)}\n" for path in sorted(tree.rglob("*")))
    run("cpio", "--create", "--format=newc", "--owner=0:0", "-O", image, cwd=tree, stdin=names)


def _command_script(guest: Guest, command: Sequence[str]) -> str:
    environment = {
        "CALLTAP_BUILD": guest.build_directory,
        "CALLTAP_GUEST": guest.name,
        "HOME": "/root",
        "LANG": "C.UTF-8",
        "PATH": "/usr/sbin:/usr/bin:/sbin:/bin",
        # pytest would warn that the checkout is read-only.
        "PYTEST_ADDOPTS": "-p no:cacheprovider",
    }
    assignments = [f"{name}={value}" for name, value in environment.items()]
    # By its full path, since busybox's shell prefers its own applets to the root's programs.
    line = shlex.join(["/usr/bin/env", "-i", *assignments, *command])
    return f"cd {shlex.quote(str(CHECKOUT))} && exec {line}\n"
