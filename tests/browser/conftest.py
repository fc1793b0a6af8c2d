import pytest
from PySide6.QtWebEngineWidgets import QWebEngineView

from mantis_desktop.browser.controller import PageController

PATIENCE_MS = 60_000


class Pane:
    """A controller in a view, with calls that wait for its answer."""

    def __init__(self, qtbot, storage, **options):
        self.qtbot = qtbot
        self.view = QWebEngineView()
        self.view.resize(1000, 700)
        self.controller = PageController(self.view, storage=storage, **options)
        self.outcomes, self.notices = [], []
        self.controller.captured.connect(self.outcomes.append)
        self.controller.failed.connect(self.outcomes.append)
        self.controller.notice.connect(self.notices.append)
        self.view.show()

    def outcome(self, action, *arguments):
        """The snapshot or the error that `action` leads to."""
        self.outcomes.clear()
        action(*arguments)
        self.qtbot.waitUntil(lambda: bool(self.outcomes), timeout=PATIENCE_MS)
        return self.outcomes[0]

    def browse(self, url):
        return self.outcome(self.controller.load_url, url)

    def show(self, document):
        return self.outcome(self.controller.load_document, document)

    def run(self, source):
        values = []
        self.controller.run_script(source, values.append)
        self.qtbot.waitUntil(lambda: bool(values), timeout=PATIENCE_MS)
        return values[0]

    def close(self):
        self.controller.close()
        self.view.deleteLater()


@pytest.fixture
def make_pane(qtbot, tmp_path):
    panes = []

    def make(**options):
        panes.append(Pane(qtbot, tmp_path / "storage", **options))
        return panes[-1]

    yield make
    for pane in panes:
        pane.close()


@pytest.fixture
def pane(make_pane):
    return make_pane()


@pytest.fixture
def capture(site, browser):
    """Serves HTML and returns its snapshot."""
    return lambda html, **response: browser.capture(site.page(html, **response)).result()
