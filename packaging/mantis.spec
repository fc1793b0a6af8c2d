# PyInstaller's recipe for the bundle. Run it through packaging/build.
import json
import re
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

PACKAGES = ("mantis_core", "mantis_desktop", "mantis_fixtures", "mantis_resources")
# WebEngine links to QML, for which PyInstaller would bring every QML module. Mantis uses none, nor the developer tools.
UNUSED_QT = re.compile(
    r"PySide6/Qt/(qml/|translations/.*\.qm|resources/qtwebengine_devtools"
    r"|plugins/(qmltooling|position|egldeviceintegrations|generic)/"
    r"|plugins/.*(virtualkeyboard|qpdf|qgtk3|qeglfs|qlinuxfb|qvnc|qvkkhr|qminimalegl))"
)


def without_unused_qt(entries):
    return [entry for entry in entries if not UNUSED_QT.match(entry[0])]


def without_orphans(binaries):
    """Drops the libraries that only the dropped files needed."""
    from PyInstaller.depend.bindepend import get_imports

    libraries = {Path(entry[0]).name: entry for entry in binaries if re.match(r"(PySide6/Qt/lib/)?lib[^/]*$", entry[0])}
    needed = [entry for entry in binaries if entry not in libraries.values() or entry[0].startswith("libpython")]
    for entry in needed:
        names = (Path(name).name for name, _ in get_imports(entry[1]))
        needed += [libraries[name] for name in names if name in libraries and libraries[name] not in needed]
    return needed


analysis = Analysis(
    ["entry.py"],
    # Subcommands, the core's public names and the worker's calls are all imported by name.
    hiddenimports=[module for package in PACKAGES for module in collect_submodules(package)],
    datas=[*(data for package in PACKAGES for data in collect_data_files(package)), *copy_metadata("mantis", True)],
    excludes=["readline", "setuptools", "tkinter"],
)
binaries = without_orphans(without_unused_qt(analysis.binaries))
kept = {entry[0] for entry in binaries}
datas = [entry for entry in without_unused_qt(analysis.datas) if entry[2] != "SYMLINK" or entry[1] in kept]
Path(workpath, "bundled-files.json").write_text(json.dumps([entry[1] for entry in (*analysis.pure, *binaries)]))

program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="mantis")
COLLECT(program, binaries, datas, name="mantis")
