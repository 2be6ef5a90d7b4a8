"""A self-signed certificate, since browsers give the camera and the wake lock only to HTTPS pages."""

import ssl
import warnings
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from companion.remote.network import Address
from companion.remote.pairing import private_folder
from companion.userdata.files import OWNER_ONLY, write_atomically

LIFETIME = timedelta(days=820)  # Apple's systems refuse a certificate that lasts over 825 days.
MARGIN = timedelta(days=2)  # For a phone whose clock is wrong, and a game that runs past midnight.


def tls_context(address: Address) -> ssl.SSLContext:
    """Each address has one certificate, so that a browser warns once. Damage or old age replaces it."""
    folder = private_folder()
    for path in sorted(folder.glob("certificate*.pem")):
        with suppress(Exception):  # The two parsers share no class of error, and the cure for each is a new file.
            if _is_for(path.read_bytes(), address):
                return _serving(path)
    path = folder / f"certificate-{address.packed.hex()}.pem"
    write_atomically(path, _make(address), OWNER_ONLY)
    return _serving(path)


def _serving(path: Path) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path, password="")  # With no password, OpenSSL would ask the terminal for one.
    return context


def _is_for(pem: bytes, address: Address) -> bool:
    with warnings.catch_warnings(action="ignore"):  # Of oddities, which the signature then shows to be damage.
        certificate, key = x509.load_pem_x509_certificate(pem), serialization.load_pem_private_key(pem, None)
        certificate.verify_directly_issued_by(certificate)
    names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    return (
        key.public_key() == certificate.public_key()
        and address in names.get_values_for_type(x509.IPAddress)
        and certificate.not_valid_before_utc < datetime.now(UTC) < certificate.not_valid_after_utc - MARGIN
    )


def _make(address: Address) -> bytes:
    key, start = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC) - MARGIN
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Indignity Companion")])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), start, start + LIFETIME)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(address)]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return certificate.public_bytes(pem) + private
