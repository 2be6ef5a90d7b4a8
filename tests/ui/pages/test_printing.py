"""Making the kit in the app."""

import threading

from companion.kit.pdf.printing import write_kit
from companion.ui.pages import printing
from companion.ui.widgets.pictures import Meter


def test_a_bar_shows_each_page_being_drawn(ui, tmp_path, monkeypatch):
    release = threading.Event()

    def stalls_after_three_pages(*arguments, progress, **options):
        def report(done, pages):
            progress(done, pages)
            if done == 3:
                release.wait(60)

        return write_kit(*arguments, progress=report, **options)

    monkeypatch.setattr(printing, "write_kit", stalls_after_three_pages)
    monkeypatch.setattr("companion.ui.widgets.files.documents", lambda: tmp_path)
    ui.tap("Print the kit")
    ui.tap("templates")
    ui.tap("Make the PDF")
    ui.find("Save here").tap()  # The driver's own tap would wait for the work to end.
    while not ui.sees("Page 3 of 4"):
        assert ui.app.working
        ui.frame()
    assert ui.widgets(Meter)[0].value == 0.75
    release.set()
    ui.settle()
    assert ui.sees("Ready to print") and not ui.sees("Making the kit")
