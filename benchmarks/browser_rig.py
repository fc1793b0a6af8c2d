"""What the browser benchmarks share: no outside network, a loopback server, and the window's controller."""

import contextlib
import os
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from measuring import OFFLINE_RULES
from training.corpus import read_samples


def stay_offline():
    """Call before any browser starts."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ["QTWEBENGINE_CHROMIUM_FLAGS"] = (
        f'--host-resolver-rules="{OFFLINE_RULES}" --no-proxy-server --disable-gpu'
    )


def corpus_pages(folder, count):
    """`count` pages, evenly spread over one page set."""
    folder = folder.resolve()
    pages = [page for page in read_samples(folder.parent) if page.set_name == folder.name]
    if not pages:
        raise SystemExit(f"{folder} is not one of the page sets that training/corpus.py names")
    count = min(count, len(pages))
    return [pages[number * len(pages) // count] for number in range(count)]


@contextlib.contextmanager
def serving(pages):
    """Yields a function from any number to the address of one of `pages`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if not self.path[1:].isdecimal():
                self.send_error(404)
                return
            body = pages[int(self.path[1:]) % len(pages)].encode()
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield lambda number: f"http://127.0.0.1:{server.server_address[1]}/{number}"
        server.shutdown()


class Window:
    """The window's controller in a bare view, with calls that block."""

    def __enter__(self):
        from PySide6.QtWebEngineWidgets import QWebEngineView

        from mantis_desktop.browser.application import start_application
        from mantis_desktop.browser.controller import PageController

        self.application = start_application()
        self._storage = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.view = QWebEngineView()
        self.view.resize(1280, 800)
        self.controller = PageController(self.view, storage=Path(self._storage.name))
        self.view.show()
        return self

    def __exit__(self, *_):
        self.controller.close()
        self._storage.cleanup()

    def browse(self, url):
        return self._snapshot(lambda: self.controller.load_url(url))

    def show(self, document):
        return self._snapshot(lambda: self.controller.load_document(document))

    def run(self, source):
        return first_value(lambda answer: self.controller.run_script(source, answer))

    def _snapshot(self, start):
        outcome = first_value(lambda _: start(), self.controller.captured, self.controller.failed)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome


def first_value(start, *signals):
    """Run Qt's event loop until one of `signals` fires, or the callback that `start` is given is called."""
    from PySide6.QtCore import QEventLoop, QTimer

    loop, values = QEventLoop(), []

    def answer(value):
        values.append(value)
        loop.quit()

    for signal in signals:
        signal.connect(answer)
    QTimer.singleShot(0, lambda: start(answer))
    loop.exec()
    for signal in signals:
        signal.disconnect(answer)
    return values[0]
