"""The `mantis` command. Each subcommand is imported only when it runs, so none pays for another's libraries."""

import atexit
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
    # Looking for garbage among what start-up has just made, and again at exit, is a seventh of a short run.
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    for name in BLAS_THREAD_LIMITS:  # The workers inherit them.
        os.environ.setdefault(name, "1")
    arguments = parse_arguments(argv)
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
        # Python flushes standard output as it exits, which would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
