"""A real window for the benchmarks: offline, and away from the user's own settings."""

import contextlib
import os
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from measuring import OFFLINE_RULES

PATIENCE_SECONDS = 300

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["QTWEBENGINE_CHROMIUM_FLAGS"] = f'--host-resolver-rules="{OFFLINE_RULES}" --disable-gpu --log-level=3'


@contextlib.contextmanager
def own_home():
    with tempfile.TemporaryDirectory(prefix="mantis-benchmark-") as home:
        os.environ["MANTIS_HOME"] = home
        yield home


@contextlib.contextmanager
def open_window():
    """The window, with its worker and its renderer warm."""
    from PySide6.QtWidgets import QApplication

    from mantis_desktop.clipboard import Pasted
    from mantis_desktop.window.app import show_window
    from mantis_desktop.worker import Worker

    with own_home(), Worker() as worker:
        window = show_window(worker)
        window.opener.open(Pasted("html", "<p>Warm</p>"))
        wait_until(lambda: not window.activity.current)
        try:
            yield window
        finally:
            window.close()
            QApplication.clipboard().clear()  # Qt would delete our QMimeData after Python has gone.


def wait_until(condition):
    """Run the event loop as the program does, and ask after each turn of it."""
    from PySide6.QtCore import QEventLoop, QTimer

    loop, deadline = QEventLoop(), time.monotonic() + PATIENCE_SECONDS
    timer = QTimer(interval=1)
    timer.timeout.connect(lambda: (condition() or time.monotonic() > deadline) and loop.quit())
    timer.start()
    loop.exec()
    timer.stop()
    if time.monotonic() > deadline:
        raise TimeoutError("The window did not finish.")


def copy_html(html, kind):
    from PySide6.QtCore import QMimeData
    from PySide6.QtWidgets import QApplication

    mime = QMimeData()
    mime.setData(kind, html.encode())
    QApplication.clipboard().setMimeData(mime)


@contextlib.contextmanager
def serve(html):
    body = html.encode()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()
