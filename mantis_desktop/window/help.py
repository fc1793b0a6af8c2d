"""The Help menu's dialogs."""

from importlib.metadata import version

from PySide6.QtCore import QLibraryInfo, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QMessageBox

from mantis_core.errors import MantisError
from mantis_desktop.files import data_dir, make_private_dir, write_atomically
from mantis_desktop.window.context import Context
from mantis_desktop.window.dialogs import FormDialog
from mantis_desktop.window.widgets import push_button

_BOOKMARKLET_STEPS = """\
A bookmarklet captures a page in the browser where you are signed in. It sends nothing anywhere.

1. Make a bookmark whose address is the bookmarklet.
2. On any page, click that bookmark.
3. Paste into Mantis."""


def offer_bookmarklet(context: Context) -> None:
    from mantis_desktop.agents.bookmarklet import bookmarklet_url, install_page

    def copy() -> None:
        QApplication.clipboard().setText(bookmarklet_url())
        context.say("Copied. Paste it as the address of a new bookmark.")

    def open_install_page() -> None:
        try:
            path = make_private_dir(data_dir()) / "bookmarklet.html"
            write_atomically(path, install_page())
        except MantisError as error:
            context.complain(str(error))
        else:
            QDesktopServices.openUrl(QUrl.fromLocalFile(path))

    dialog = FormDialog(context.window, "Use Your Own Browser", _BOOKMARKLET_STEPS, "Copy bookmarklet")
    drag = push_button("Open a link to drag…", open_install_page)
    dialog.ask(copy).addButton(drag, QDialogButtonBox.ButtonRole.ActionRole)


def show_about(context: Context) -> None:
    QMessageBox.about(
        context.window,
        "About Mantis",
        f"<h3>Mantis {version('mantis')}</h3><p>Clean, citable Markdown from pasted HTML and live pages.</p>"
        f"<p>Apache License 2.0. Built on Qt {QLibraryInfo.version().toString()} WebEngine.</p>",
    )
