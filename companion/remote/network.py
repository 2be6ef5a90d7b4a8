"""The one address to listen on. It is read from the list of interfaces: nothing is sent to find it."""

import os
import re
import socket
from ipaddress import IPv4Address, IPv4Interface, IPv4Network, IPv6Address, ip_address

import psutil

from companion.errors import CompanionError

Address = IPv4Address | IPv6Address

# The private ranges, in the order in which home routers favour them.
HOME_RANGES = tuple(map(IPv4Network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")))
TUNNEL_PREFIX = 30  # A network this small has room for two ends, and no phone.
# Containers, virtual machines and VPNs have private addresses too, which a phone can seldom reach.
VIRTUAL = re.compile(
    r"^(docker|br-|veth(?!ernet)|virbr|lxc|lxd|cni|podman|vmnet|vbox|bridge|u?tun|tap|wg|zt|ppp|ipsec)|virtual|vmware|vpn",
    re.IGNORECASE,
)
# As Linux, macOS and Windows name Wi-Fi and Ethernet, and the Hyper-V switch that may carry either.
PHYSICAL = re.compile(r"^(wl|en|eth|wi-?fi|vethernet)", re.IGNORECASE)


def home_addresses() -> list[Address]:
    """This computer's private addresses on interfaces that are up, the likeliest to be the home network first."""
    stats, ranked = psutil.net_if_stats(), []
    for name, addresses in psutil.net_if_addrs().items():
        for each in addresses if name in stats and stats[name].isup else ():
            if each.family != socket.AF_INET:
                continue
            own = IPv4Interface(f"{each.address}/{each.netmask or 24}")
            doubts = (
                own.network.prefixlen >= TUNNEL_PREFIX or "pointopoint" in stats[name].flags,
                own.ip == own.network.network_address + 1,  # A router's place: the computer made this network itself.
                bool(VIRTUAL.search(name)),
                not PHYSICAL.search(name),
            )
            ranked += [(doubts, rank, own.ip) for rank, network in enumerate(HOME_RANGES) if own.ip in network]
    return [address for *_, address in sorted(ranked)]


def listen_addresses() -> list[Address]:
    """COMPANION_LISTEN alone, or else the home addresses. Raises CompanionError rather than give none."""
    given = os.environ.get("COMPANION_LISTEN", "").strip()
    if not given:
        if addresses := home_addresses():
            return addresses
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
    return [address]
