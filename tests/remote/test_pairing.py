"""The address, the certificate and the secrets."""

import base64
import os
import shutil
import socket
import ssl
import sys
from ipaddress import ip_address, ip_interface
from types import SimpleNamespace

import pytest

from companion.errors import CompanionError
from companion.remote import network, open_camera, open_screen, remembered, server, why_nobody_came
from companion.remote.certificate import tls_context
from companion.remote.memory import FILE
from companion.remote.pairing import ROLES, load_pairing, pairing_path, private_folder
from tests.remote.client import Client, jpeg, until


def plug_in(monkeypatch, adapters, unplugged=()):
    def of(interface):
        family = socket.AF_INET6 if interface.version == 6 else socket.AF_INET
        return [SimpleNamespace(family=family, address=str(interface.ip), netmask=str(interface.netmask))]

    stats = {name: SimpleNamespace(isup=name not in unplugged, flags="") for name in adapters}
    addresses = {name: of(ip_interface(each)) for name, each in adapters.items()}
    monkeypatch.setattr(network.psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(network.psutil, "net_if_stats", lambda: stats)
    monkeypatch.delenv("COMPANION_LISTEN")


RIVALS = {
    "NordLynx": "10.5.0.2/16",
    "Mullvad": "10.64.3.9/32",
    "CloudflareWARP": "172.16.0.2/32",
    "waydroid0": "192.168.240.1/24",
    "docker0": "172.17.0.1/16",
    "utun3": "10.8.0.2/24",
    "Ethernet 2": "192.168.56.1/24",  # VirtualBox, as Windows names it.
    "vEthernet (Default Switch)": "172.25.48.1/20",
}


@pytest.mark.parametrize(
    ("name", "address"),
    [
        ("wlan0", "192.168.1.20/24"),
        ("Wi-Fi", "10.0.0.4/24"),
        ("en0", "172.20.10.2/28"),  # An iPhone's hotspot.
        ("vEthernet (External)", "192.168.1.20/24"),
    ],
)
def test_the_home_network_comes_before_containers_and_tunnels_which_are_kept_in_reserve(monkeypatch, name, address):
    never = {"lo": "127.0.0.1/8", "eth1": "203.0.113.9/24", "six": "fe80::1", "Ethernet": "192.168.0.7/24"}
    plug_in(monkeypatch, RIVALS | never | {name: address}, unplugged=["Ethernet"])
    best, *others = network.listen_addresses()
    assert best == ip_interface(address).ip and set(others) == {ip_interface(each).ip for each in RIVALS.values()}


def test_with_no_home_network_nothing_listens(monkeypatch):
    plug_in(monkeypatch, {"lo": "127.0.0.1/8", "eth0": "203.0.113.9/24"})
    with pytest.raises(CompanionError, match="not on a home network"):
        network.listen_addresses()


def test_the_help_names_each_cause_and_on_windows_the_public_wifi():
    linux, windows = (" ".join(why_nobody_came("192.168.1.20:20001", system)) for system in ("linux", "win32"))
    assert all(words in linux for words in ("another Wi-Fi", "guest network", "firewall", "20001"))
    assert "choose Private" in windows and "Private" not in linux


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have only one loopback address")
def test_the_server_follows_a_new_address_and_keeps_to_the_one_that_devices_found(monkeypatch):
    first, second, third = (ip_address(f"127.0.0.{last}") for last in (1, 2, 3))
    addresses = [first, second]
    monkeypatch.setattr(server, "listen_addresses", lambda: list(addresses))
    monkeypatch.setattr(server, "CHECK_S", 0.01)

    def found_at(lease, address):
        until(lambda: lease.host.startswith(f"{address}:"))
        with Client(lease.address("camera")) as phone:
            return phone.post_picture(jpeg())[0] == 200

    with open_camera() as lease:
        assert lease.next_address() == second
        lease.move_to(second)
        assert found_at(lease, second) and lease.next_address() == first
    with open_camera() as lease:
        assert lease.host.startswith(f"{second}:")
        addresses[:] = [third]
        assert found_at(lease, third) and lease.next_address() is None


@pytest.mark.parametrize("given", ["0.0.0.0", "::", "[::]", "::ffff:0.0.0.0", "0", "kitchen", "127.0.0.1:80"])
def test_listening_on_everything_or_on_nonsense_is_refused(monkeypatch, given):
    monkeypatch.setenv("COMPANION_LISTEN", given)
    with pytest.raises(CompanionError, match="COMPANION_LISTEN"):
        network.listen_addresses()


def test_each_address_keeps_its_certificate_and_any_damage_replaces_it():
    here = ip_address("127.0.0.1")
    tls_context(here)
    [path] = private_folder().glob("*.pem")
    first = path.read_bytes()
    tls_context(ip_address("192.168.1.20"))
    tls_context(here)
    assert path.read_bytes() == first
    body = range(30, first.index(b"-----END") - 8, 5)
    flipped = [first[:at] + (b"B" if first[at] == ord("A") else b"A") + first[at + 1 :] for at in body]
    for damaged in (*flipped, b"", b"-----BEGIN CERTIFICATE-----\n!\n" + first, first[:-100]):
        path.write_bytes(damaged)
        tls_context(here)
        assert path.read_bytes() != damaged
    with open_camera() as lease, socket.create_connection(("127.0.0.1", load_pairing().port)) as plain:
        trusting = ssl.create_default_context(cafile=path)
        trusting.verify_flags = ssl.VERIFY_X509_PARTIAL_CHAIN
        with trusting.wrap_socket(plain, server_hostname="127.0.0.1") as secure:
            assert secure.getpeercert()["subjectAltName"] == (("IP Address", lease.host.partition(":")[0]),)


def test_secrets_are_long_private_and_different():
    pairing = load_pairing()
    secrets = {pairing.secret(role) for role in ROLES}
    assert len(secrets) == 3 and all(len(base64.urlsafe_b64decode(each)) >= 16 for each in secrets)
    assert not any(each in repr(pairing) for each in secrets)


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps a user's folder private by other means")
def test_the_secrets_and_the_key_are_their_owners_alone_even_those_left_open_before():
    def modes():
        open_camera().close()
        return {path.stat().st_mode & 0o077 for path in (folder, *folder.iterdir())}

    folder = private_folder()
    assert modes() == {0}
    [certificate] = folder.glob("*.pem")
    certificate.rename(folder / "certificate.pem")  # As the first release named it.
    for path in (folder, *folder.iterdir()):
        path.chmod(0o755)
    assert modes() == {0} and not certificate.exists()


def test_the_first_format_of_what_is_remembered_opens_and_a_damaged_one_is_nothing(fixtures):
    shutil.copy(fixtures / "formats/remembered-1.json", private_folder() / FILE.path.name)
    assert (remembered().host, remembered().player, remembered().sharing) == ("192.168.1.20:24680", "17-42", True)
    FILE.path.write_text("{")
    assert not remembered().sharing


def test_the_first_format_opens_and_a_damaged_or_newer_file_is_told_apart(fixtures):
    shutil.copy(fixtures / "formats/pairing-1.json", pairing_path())
    assert (load_pairing().port, load_pairing().role_of("w" * 24)) == (24680, "watch")
    pairing_path().write_text('{"version": 1, "port": 24680, "camera": "", "screen": "", "watch": ""}')
    assert load_pairing().role_of("") is None
    pairing_path().write_text('{"version": 2}')
    with pytest.raises(CompanionError, match="newer release"):
        load_pairing()


def test_it_listens_only_while_asked_and_the_same_address_serves_the_next_game():
    with open_camera() as lease:
        address = lease.address("camera")
        with open_screen() as second:
            assert second.host == lease.host
        with Client(address) as phone:
            assert phone.post_picture(jpeg())[0] == 200
    with socket.create_server(("127.0.0.1", load_pairing().port)), open_camera() as lease:  # The port is free again.
        assert lease.address("camera") != address
    with open_camera(), Client(address) as phone:
        assert phone.post_picture(jpeg())[0] == 200


def test_unpair_cuts_off_a_device_that_is_connected(companion):
    with open_screen() as lease, Client(lease.address("screen")) as tablet:
        assert tablet.join()["seated"]
        assert companion("unpair").returncode == 0
        until(lambda: not lease.link.browsers)
        tablet.connection = tablet.connect()
        assert tablet.ask("GET", "/screen/hello")[0] == 403
        with Client(lease.address("screen")) as again:
            assert again.join()["seated"]
