"""`mantis` and `mantis open`: the window."""

import argparse
import os
import signal
import sys

from mantis_core.errors import MantisError


def run(arguments: argparse.Namespace) -> int:
    # Without a display Qt aborts the process, with a message about plug-ins.
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise MantisError("The window needs a display, and none is set. `mantis convert` works without one.")
    # Python's handlers don't run while Qt waits for events.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    try:
        from mantis_desktop.window import app
    except ImportError as error:
        raise MantisError(f"Qt could not be loaded: {error}. scripts/start installs what it needs.") from error
    return app.run(arguments.target)
