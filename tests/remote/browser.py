"""Chromium, through Playwright, as a phone or a tablet."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.remote.client import PATIENCE_S

QUIET = ("--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update")
PHONE, TABLET = (390, 844), (1180, 820)


@contextmanager
def chromium(*flags):
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium's sandbox refuses to run as root.
    with sync_playwright() as playwright:
        options = {"executable_path": program} if program else {"channel": "chrome"}
        browser = playwright.chromium.launch(args=[*QUIET, *flags], chromium_sandbox=not is_root, **options)
        try:
            yield browser
        finally:
            browser.close()


def open_page(browser, address, size, density=1, script=None):
    """A device of its own. `page.faults` gathers script errors, and requests to anywhere but the app."""
    context = browser.new_context(
        viewport=dict(zip(("width", "height"), size, strict=True)),
        device_scale_factor=density,
        has_touch=True,
        ignore_https_errors=True,
    )
    context.set_default_timeout(PATIENCE_S * 1000)
    page, origin = context.new_page(), address.rpartition("/")[0]
    page.faults = []
    page.on("pageerror", lambda error: page.faults.append(error))
    page.on("request", lambda request: origin in request.url or page.faults.append(request.url))
    if script:
        page.add_init_script(script)
    page.goto(address)
    return page


def screenshot(page, name):
    """With SCREENSHOTS set to a folder, save one there."""
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}.png")
