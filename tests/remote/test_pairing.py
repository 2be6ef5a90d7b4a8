"""The address, the certificate and the secrets."""

import base64
import os
import shutil
import socket
import ssl
from ipaddress import ip_address
from types import SimpleNamespace

import pytest

from companion.errors import CompanionError
from companion.remote import network, open_camera, open_screen, why_nobody_came
from companion.remote.certificate import tls_context
from companion.remote.pairing import ROLES, load_pairing, pairing_path, private_folder
from tests.remote.client import Client, jpeg, until


def plug_in(monkeypatch, **adapters):
    found = [SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in adapters.items()]
    monkeypatch.setattr(network.ifaddr, "get_adapters", lambda: found)
    monkeypatch.delenv("COMPANION_LISTEN")


def test_the_home_network_is_chosen_over_containers_tunnels_and_the_internet(monkeypatch):
    windows = {"Hyper-V Virtual Ethernet Adapter": "192.168.56.1"}
    others = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "utun3": "10.8.0.2", "eth1": "203.0.113.9"}
    plug_in(monkeypatch, **windows, **others, eth0="10.0.0.4", six=("fe80::1", 0, 2), wlan0="192.168.1.20")
    assert str(network.listen_address()) == "192.168.1.20"
    causes = " ".join(why_nobody_came("192.168.1.20:20001"))
    assert all(words in causes for words in ("another Wi-Fi", "guest network", "firewall", "20001", "10.0.0.4"))


def test_with_no_home_network_nothing_listens(monkeypatch):
    plug_in(monkeypatch, lo="127.0.0.1", eth0="203.0.113.9")
    with pytest.raises(CompanionError, match="not on a home network"):
        network.listen_address()


@pytest.mark.parametrize("given", ["0.0.0.0", "::", "[::]", "::ffff:0.0.0.0", "0", "kitchen", "127.0.0.1:80"])
def test_listening_on_everything_or_on_nonsense_is_refused(monkeypatch, given):
    monkeypatch.setenv("COMPANION_LISTEN", given)
    with pytest.raises(CompanionError, match="COMPANION_LISTEN"):
        network.listen_address()


def test_the_certificate_is_made_once_and_again_only_if_it_cannot_serve():
    path, here = private_folder() / "certificate.pem", ip_address("127.0.0.1")
    tls_context(here)
    first = path.read_bytes()
    tls_context(here)
    assert path.read_bytes() == first
    tls_context(ip_address("192.168.1.20"))
    assert path.read_bytes() != first
    path.write_bytes(first[:-100])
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
    assert os.name == "nt" or private_folder().stat().st_mode & 0o077 == 0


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
