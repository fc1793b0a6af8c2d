"""Prints the licence of everything in the bundle, given the JSON list of files that mantis.spec collected."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

INTRODUCTION = """Third-party notices

Mantis is under the Apache License 2.0 (see LICENSE). This bundle also holds the software below.

Qt, Qt WebEngine and PySide6 are used under the GNU Lesser General Public License, version 3, whose text is at the
end. They are unmodified shared libraries in _internal/PySide6 and _internal/shiboken6, which you may replace with
your own builds. Their source is at https://download.qt.io/official_releases/. Qt WebEngine contains Chromium, whose
parts and licences are listed at https://doc.qt.io/qt-6/qtwebengine-licensing.html, and Qt's other third-party parts
at https://doc.qt.io/qt-6/licenses-used-in-qt.html."""
SHARED_TEXTS = Path("/usr/share/common-licenses")
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def python_packages(bundled: set[str]) -> Iterator[tuple[str, str]]:
    for package in sorted(metadata.distributions(), key=lambda package: package.name.lower()):
        files = package.files or []
        is_bundled = package.name == "pyinstaller" or any(str(file.locate()) in bundled for file in files)
        if is_bundled and package.name != "mantis":
            licence = package.metadata.get("License-Expression") or package.metadata.get("License") or ""
            texts = [
                file.read_text() for file in files if ".dist-info" in str(file) and _LICENCE_FILE.search(str(file))
            ]
            yield f"{package.name} {package.version}", "\n\n".join([licence, *texts])


def system_libraries(bundled: set[str]) -> Iterator[tuple[str, str]]:
    """Those that Debian's packages supplied. Each package's copyright file has the terms and names its source."""
    if not shutil.which("dpkg-query"):
        sys.exit("The notices of system libraries come from dpkg: build the bundle on Debian or Ubuntu.")
    patterns = [f"*/{Path(path).name}" for path in bundled if path.startswith(("/lib", "/usr/lib")) and ".so" in path]
    owners = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True).stdout
    for name in sorted(set(re.findall(r"^([\w.+-]+):", owners, re.MULTILINE))):
        yield name, Path("/usr/share/doc", name, "copyright").read_text(errors="replace")


def main(list_file: str) -> None:
    bundled = set(filter(None, json.loads(Path(list_file).read_text())))
    sections = [
        (f"Python {sys.version.split()[0]}", Path(sysconfig.get_path("stdlib"), "LICENSE.txt").read_text()),
        *python_packages(bundled),
        *system_libraries(bundled),
        *((name, (SHARED_TEXTS / name).read_text()) for name in ("GPL-2", "LGPL-2.1", "GPL-3", "LGPL-3")),
    ]
    print(INTRODUCTION)
    for title, text in sections:
        print(f"\n\n{'=' * 80}\n{title}\n{'=' * 80}\n\n{text.strip()}")


if __name__ == "__main__":
    main(sys.argv[1])
