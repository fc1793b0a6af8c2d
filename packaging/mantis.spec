# PyInstaller's recipe for the bundle. Run it through packaging/build.
import json
import re
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

PACKAGES = ("mantis_core", "mantis_desktop", "mantis_fixtures", "mantis_resources")
QT_LIBRARIES = "PySide6/Qt/lib"
# WebEngine links to QML, for which PyInstaller would bring every QML module. Mantis uses none, nor the developer tools.
UNUSED_QT = re.compile(
    r"PySide6/Qt/(qml/|translations/.*\.qm|resources/qtwebengine_devtools"
    r"|plugins/(qmltooling|position|egldeviceintegrations|generic)/"
    r"|plugins/.*(virtualkeyboard|qpdf|qgtk3|qeglfs|qlinuxfb|qvnc|qvkkhr|qminimalegl))"
)
# Of the system's libraries, these go in: Python's, whose versions differ between systems, and those of Qt's that
# a desktop often lacks. The rest must be the user's own, to match their graphics driver, fonts and certificates.
FOR_PYTHON = re.compile(r"lib(python|ssl\.|crypto\.|ffi|bz2|lzma|mpdec|sqlite|uuid)")
FOR_QT = re.compile(r"lib(xkb|xcb-(cursor|icccm|image|keysyms|render-util|shape|util|xkb))")


def without_unused_qt(entries):
    return [entry for entry in entries if not UNUSED_QT.match(entry[0])]


def with_few_system_libraries(binaries):
    for name, source, kind in binaries:
        if FOR_QT.match(name):
            yield f"{QT_LIBRARIES}/{name}", source, kind  # Where Chromium's own processes look.
        elif FOR_PYTHON.match(name) or "site-packages" in source or kind == "EXTENSION":
            yield name, source, kind


def without_orphans(binaries):
    """Drops the libraries of Qt that only the dropped files needed."""
    spare = {Path(entry[0]).name: entry for entry in binaries if entry[0].startswith(QT_LIBRARIES + "/")}
    needed = [entry for entry in binaries if entry not in spare.values()]
    for entry in needed:
        names = {Path(name).name for name, _ in get_imports(entry[1])}
        needed += [spare.pop(name) for name in names & spare.keys()]
    return needed


analysis = Analysis(
    ["entry.py"],
    # Subcommands, the core's public names and the worker's calls are all imported by name.
    hiddenimports=[module for package in PACKAGES for module in collect_submodules(package)],
    datas=[*(data for package in PACKAGES for data in collect_data_files(package)), *copy_metadata("mantis", True)],
    excludes=["curses", "readline", "setuptools", "tkinter"],
)
binaries = without_orphans(list(with_few_system_libraries(without_unused_qt(analysis.binaries))))
kept = {entry[0] for entry in binaries}
datas = [
    (name, source, kind)
    for name, source, kind in without_unused_qt(analysis.datas)
    if (source in kept if kind == "SYMLINK" else not source.startswith(("/lib/", "/usr/lib/")))
]
Path(workpath, "bundled-files.json").write_text(json.dumps([entry[1] for entry in (*analysis.pure, *binaries)]))

program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="mantis")
COLLECT(program, binaries, datas, name="mantis")
