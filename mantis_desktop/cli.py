"""The `mantis` command. Each subcommand is imported only when it runs, so none pays for another's libraries."""

import argparse
import gc
import importlib
import os
import signal
import sys
from collections.abc import Sequence

from mantis_core.errors import MantisError, OptionError
from mantis_desktop.commands.arguments import parse_arguments
from mantis_desktop.commands.terminal import report

FAILURE = 1
WRONG_USAGE = 2
# What a shell reports for a process that Ctrl+C, a closed pipe or `kill` ended.
INTERRUPTED, PIPE_CLOSED, TERMINATED = 130, 141, 143
ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000
# The model's matrices are small. A pool of threads costs more to start than it saves, and spins on the other cores.
BLAS_THREAD_LIMITS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def main(argv: Sequence[str] | None = None) -> int:
    """Without `argv` this is the whole program, and may end the process."""
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)  # Start-up makes many objects and next to no garbage.
    for name in BLAS_THREAD_LIMITS:  # The workers inherit them.
        os.environ.setdefault(name, "1")
    status = _run(parse_arguments(argv))
    # Taking the interpreter apart is a tenth of a short run. All is written and closed by now, unless Qt is loaded.
    if argv is None and "PySide6" not in sys.modules:
        os._exit(status)
    return status


def _run(arguments: argparse.Namespace) -> int:
    # Unwinding, unlike the default action, stops the workers and removes half-written files.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(TERMINATED))
    try:
        return int(importlib.import_module(f"mantis_desktop.commands.{arguments.command}").run(arguments))
    except MantisError as error:
        report(str(error))
        return WRONG_USAGE if isinstance(error, OptionError) else FAILURE
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return PIPE_CLOSED
