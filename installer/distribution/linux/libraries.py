"""Find which of Debian's packages the frozen app takes libraries from."""

import re
import subprocess
from collections.abc import Iterable
from pathlib import Path

# Without these it still runs: on the processor, under X11, or with Qt's own file dialogs.
_OPTIONAL = re.compile(r"(?i)/gpu/|wayland|/platformthemes/|/xcbglintegrations/|WlShell")
# Debian asks for its own release of this one, though any will do.
_ANY_VERSION = re.compile(r"(?<=libx11-xcb1) \(.*?\)")


def owners(libraries: Iterable[Path]) -> list[str]:
    """Return the names of the installed packages that hold these libraries."""
    patterns = [f"*/{library.name}" for library in libraries]
    found = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True, check=False).stdout
    return sorted(set(re.findall(r"(?m)^[\w.+-]+(?=:)", found)))


def dependencies(app: Path, work: Path) -> tuple[str, str]:
    """Return the Depends and Recommends fields of the app's control file. `work` holds the `debian` folder."""
    (work / "debian" / "control").write_text("Source: citelight\n\nPackage: citelight\nArchitecture: any\n", "utf-8")
    programs = list(filter(_is_program, app.rglob("*")))
    optional = [program for program in programs if _OPTIONAL.search(str(program.relative_to(app)))]
    command: list[str | Path] = ["dpkg-shlibdeps", "-O", "--ignore-missing-info", "--warnings=0"]
    command += [f"-l{folder}" for folder in sorted({program.parent for program in programs})]
    command += [f"-x{package}" for package in owners(path for path in programs if path.parent == app / "_internal")]
    command += ["-dDepends", *(program for program in programs if program not in optional), "-dRecommends", *optional]
    found = subprocess.run(command, cwd=work, stdout=subprocess.PIPE, text=True, check=True).stdout
    fields = dict(re.findall(r"(?m)^shlibs:(\w+)=(.*)", _ANY_VERSION.sub("", found)))
    return fields["Depends"], fields["Recommends"]


def _is_program(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"
