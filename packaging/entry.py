"""Where the bundle starts. Its one program is also the extraction worker and the headless browser."""

import multiprocessing
import sys

from mantis_desktop import cli, worker

if __name__ == "__main__":
    multiprocessing.freeze_support()
    worker.serve_if_asked()
    sys.exit(cli.main())
