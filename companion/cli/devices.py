"""`companion hardware`: find serial lights and dice, and try them out."""

from pathlib import Path
from typing import Annotated

import typer

from companion.cli.output import JsonFlag, report, warn
from hardware.driver import DEFAULT_BAUD, MAX_BAUD, MIN_BAUD, Kind, Roll, Status
from hardware.pixels import DEFAULT_BRIGHTNESS, DEFAULT_LEDS, MAX_LEDS, MIN_LEDS

commands = typer.Typer(help="Find serial lights and dice, and try them out.", no_args_is_help=True)


def register(app: typer.Typer) -> None:
    app.add_typer(commands, name="hardware")


@commands.command("list")
def list_command(as_json: JsonFlag = False) -> None:
    """List the serial ports and the remembered devices. No port is opened."""
    from companion.devices.settings import load_device_settings
    from hardware.ports import find_again, list_ports

    present = list_ports()
    rows = dict.fromkeys(present, "")
    unplugged = []
    for device in load_device_settings().devices:
        found = find_again(device.port, present)
        if found and (found in present or Path(found.path).exists()):
            rows[found] = device.kind
        else:
            unplugged.append((device.port, device.kind.value, False))
    for port, kind, plugged_in in [*((port, kind, True) for port, kind in rows.items()), *unplugged]:
        data = {
            "port": port.path,
            "description": port.description,
            "usb_id": port.usb_id or None,
            "serial_number": port.serial_number or None,
            "kind": kind or None,
            "plugged_in": plugged_in,
        }
        remarks = [
            port.usb_id and f"USB {port.usb_id}",
            kind and f"remembered as {kind}",
            not plugged_in and "unplugged",
        ]
        report(as_json, data, ", ".join([port.label, *(remark for remark in remarks if remark)]))
    if not as_json and not any(port.usb_id for port in present):
        warn("No USB serial device is plugged in. If one is, try another cable: some carry only power.")


@commands.command("test")
def test_command(
    port: Annotated[str, typer.Option(help="A port from `companion hardware list`.")],
    kind: Annotated[Kind, typer.Option(case_sensitive=False, help="What is plugged into it.")],
    seconds: Annotated[float, typer.Option(min=0, help="How long to run, once the device is ready.")] = 20,
    length: Annotated[int, typer.Option(min=MIN_LEDS, max=MAX_LEDS, help="LEDs on the strip.")] = DEFAULT_LEDS,
    brightness: Annotated[int, typer.Option(min=0, max=100, help="In percent.")] = round(DEFAULT_BRIGHTNESS * 100),
    baud: Annotated[int, typer.Option(min=MIN_BAUD, max=MAX_BAUD, help="The port's speed.")] = DEFAULT_BAUD,
    as_json: JsonFlag = False,
) -> None:
    """Run the lights, and print the rolls that arrive."""
    from hardware.ports import port_named
    from hardware.trial import run_trial

    for event in run_trial(port_named(port), kind, baud, seconds, length, brightness / 100):
        if isinstance(event, Roll):
            report(as_json, {"roll": event.face}, f"Rolled {event.face}")
        elif isinstance(event, Status):
            warn(event.text)
        elif as_json:
            warn("End-turn button")
        else:
            print("End-turn button", flush=True)
    if kind is not Kind.DIE and not as_json:
        warn("The strip should have shown red, green and blue, in that order, with a white dot walking along it.")
