"""The one address to listen on. It is read from the list of interfaces: nothing is sent to find it."""

import os
import re
from ipaddress import IPv4Address, IPv4Network, IPv6Address, ip_address

import ifaddr

from companion.errors import CompanionError

Address = IPv4Address | IPv6Address

# The private ranges, in the order in which home routers favour them.
HOME_RANGES = tuple(map(IPv4Network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")))
# Containers, virtual machines and VPNs have private addresses too, which no phone can reach.
VIRTUAL = re.compile(
    r"^(docker|br-|veth|virbr|lxc|lxd|cni|podman|vmnet|vbox|bridge|u?tun|tap|wg|zt|ppp|ipsec)"
    r"|virtual|vmware|vpn|wireguard|wintun|tailscale",
    re.IGNORECASE,
)


def home_addresses() -> list[IPv4Address]:
    """This computer's addresses on home networks, the likeliest first."""
    found = [
        IPv4Address(each.ip)
        for adapter in ifaddr.get_adapters()
        if not VIRTUAL.search(adapter.nice_name)
        for each in adapter.ips
        if isinstance(each.ip, str)  # IPv6 addresses come as tuples.
    ]
    return [address for network in HOME_RANGES for address in found if address in network]


def listen_address() -> Address:
    """COMPANION_LISTEN, or else this computer's address on the home network."""
    given = os.environ.get("COMPANION_LISTEN", "").strip()
    if not given:
        if addresses := home_addresses():
            return addresses[0]
        raise CompanionError(
            "This computer is not on a home network. Join the same Wi-Fi as the phone or tablet, "
            "or set COMPANION_LISTEN to the address to listen on."
        )
    cure = "Set it to this computer's own address, such as 192.168.1.20, or unset it."
    try:
        address = ip_address("127.0.0.1" if given.lower() == "localhost" else given.strip("[]"))
    except ValueError:
        raise CompanionError(f"COMPANION_LISTEN is “{given}”, which is not an IP address. {cure}") from None
    if (getattr(address, "ipv4_mapped", None) or address).is_unspecified:
        raise CompanionError(f"COMPANION_LISTEN is {given}, which would listen on every network. {cure}")
    return address
