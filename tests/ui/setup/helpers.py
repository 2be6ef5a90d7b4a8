"""Going through the set-up by taps, as a player would."""

import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import cv2


def choose(ui, game, way="On the screen"):
    """From the home screen to the first page after the way of playing."""
    ui.tap("New game")
    ui.tap(game)
    ui.tap("Next")
    if ui.sees("How will you play?"):
        ui.tap(way)
    if ui.sees("How do you win?"):
        ui.tap("Next")


def accept_armies(ui):
    while "Done" in ui.buttons() or "Nobody is peeking" in ui.buttons():
        ui.tap("Done" if "Done" in ui.buttons() else "Nobody is peeking")


def to_last_page(ui, game, way="On the screen"):
    """Red, a child, against Blue, a grown-up, with the armies that are offered. One tap on "Start!" is left."""
    choose(ui, game, way)
    if ui.sees("Fingers, please"):
        ui.tap("Child", 0)
        ui.tap("Grown-up", 1)
        ui.tap("Next")
    accept_armies(ui)


class Phone:
    """An IP webcam app on loopback. It streams whichever picture it was last told to `show`."""

    def __init__(self):
        self.jpeg, self.running = b"", True
        phone = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self.send_response(200)
                self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
                self.end_headers()
                with suppress(OSError):
                    while phone.running:
                        jpeg = phone.jpeg
                        head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
                        self.wfile.write(head.encode() + jpeg + b"\r\n")
                        time.sleep(0.15)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/video"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def show(self, picture):
        """A JPEG file, or a BGR array."""
        self.jpeg = picture.read_bytes() if isinstance(picture, Path) else cv2.imencode(".jpg", picture)[1].tobytes()

    def close(self):
        self.running = False
        self._server.shutdown()
        self._server.server_close()


def key_in(ui, number):
    """On the number pad that is open."""
    for sign in str(number):
        ui.tap(sign)
    ui.tap("Done")


def type_in(ui, text):
    """In the dialog that asks for some text."""
    ui.type(text)
    ui.tap("Done")


def use_phone(ui, phone):
    ui.tap("Type an address")
    type_in(ui, phone.url)
    wait_to_tap(ui, "Use this camera")


def wait_to_tap(ui, name):
    ui.wait_for(lambda: name in ui.buttons())
    ui.tap(name)


def tap_picture(ui, point_px):
    ui.tap_at(*ui.app.screen.step.view.on_screen([point_px])[0])
