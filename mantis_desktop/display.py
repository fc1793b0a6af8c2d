"""Without a display Qt aborts the process, with a message about plug-ins. This asks first."""

import os
import sys

from mantis_core.errors import MantisError


def require_display(needer: str) -> None:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise MantisError(f"{needer} needs a display, and none is set. `mantis convert FILE` works without one.")
