"""Starting Qt with the flags and the URL scheme that Chromium must be given beforehand."""

import os
from collections.abc import Sequence

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtWebEngineCore import QWebEngineUrlScheme
from PySide6.QtWidgets import QApplication

LOCAL_SCHEME = "mantis-local"

COLLECT_GARBAGE = "mantisCollectGarbage"
"""A function in every page. Left to itself, a renderer that goes from page to page keeps about 10 MB of each."""

_FLAGS = ("--disable-background-networking", f"--js-flags=--expose-gc-as={COLLECT_GARBAGE}")
_FLAGS_VARIABLE = "QTWEBENGINE_CHROMIUM_FLAGS"


def start_application(flags: Sequence[str] = ()) -> QApplication:
    """Return the application, making it first if there is none. `flags` are for Chromium."""
    running = QApplication.instance()
    if isinstance(running, QApplication):
        return running
    flags = [os.environ.get(_FLAGS_VARIABLE, ""), *_FLAGS, *flags]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")  # Chromium's sandbox refuses to start as root.
    os.environ[_FLAGS_VARIABLE] = " ".join(flags).strip()

    scheme = QWebEngineUrlScheme(LOCAL_SCHEME.encode())
    scheme.setSyntax(QWebEngineUrlScheme.Syntax.Host)
    scheme.setFlags(QWebEngineUrlScheme.Flag.CorsEnabled)
    QWebEngineUrlScheme.registerScheme(scheme)

    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
    QCoreApplication.setApplicationName("mantis")
    return QApplication(["mantis"])
