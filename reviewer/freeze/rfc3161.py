"""The RFC 3161 protocol: asking an authority for a timestamp, and checking its reply offline."""

import hashlib
import http.client
import urllib.request
import warnings
from datetime import UTC
from functools import cache
from pathlib import Path
from typing import Any

import certifi
from asn1crypto import core, tsp
from cryptography import x509
from rfc3161_client import (
    HashAlgorithm,
    TimestampRequestBuilder,
    VerificationError,
    VerifierBuilder,
    decode_timestamp_response,
)

from reviewer.common.bounded import read_bytes
from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line, quoted

MAX_REPLY_BYTES = 2**20
_MAX_ROOTS_BYTES = 16 * 2**20
_TIMEOUT_SECONDS = 30
# How OpenSSL says that a certificate leads to no trusted root, as opposed to a wrong signature.
_UNTRUSTED = "certificate verify error"
_ALTERED = "Its signature is not valid: it was altered, or wrongly issued."


class Unsupported(ReviewerError):
    """The stamp may be sound, but its kind of signature can't be checked here."""


class Token:
    """An authority's reply. Raises if it isn't one, or grants no timestamp."""

    def __init__(self, reply: bytes) -> None:
        try:
            self._response = decode_timestamp_response(_prepared(reply))
            info, signed = self._response.tst_info, self._response.signed_data
            self._certificates = [x509.load_der_x509_certificate(der) for der in signed.certificates]
            (signer,) = signed.signer_infos
            self.imprint = info.message_imprint.message.hex()
            self.nonce = info.nonce
            self.time = info.gen_time.astimezone(UTC)
            own = [c for c in self._certificates if c.serial_number == signer.serial_number]
            self.authority = one_line((own[0].subject if own else signer.issuer).rfc4514_string())
        except (
            ValueError,
            TypeError,
            LookupError,
            AttributeError,
            OverflowError,
            x509.InvalidVersion,
        ) as error:
            raise ReviewerError("It is not an RFC 3161 timestamp.") from error

    def is_trusted(self, trusted: list[x509.Certificate]) -> bool:
        """Tell whether its signer leads to one of these roots. Raises if its signature is wrong."""
        if self._verifies(trusted):
            return True
        # Its own certificates prove nothing about who signed, but may show that it was altered since.
        if self._certificates:
            self._verifies(self._certificates)
        return False

    def _verifies(self, trusted: list[x509.Certificate]) -> bool:
        try:
            return VerifierBuilder(roots=trusted).build().verify(self._response, bytes.fromhex(self.imprint))
        except (VerificationError, ValueError) as error:
            if _UNTRUSTED in str(error):
                return False
            raise ReviewerError(_ALTERED) from error


def _prepared(reply: bytes) -> bytes:
    """A granted reply with its certificates in DER order, which rfc3161-client needs and many don't keep."""
    parts = core.Sequence.load(reply, strict=True)
    status = tsp.PKIStatusInfo.load(parts[0].dump()).native
    if status["status"] != "granted":
        reasons = [status["status"], *(status["status_string"] or ()), *sorted(status["fail_info"] or ())]
        raise ReviewerError(f"It grants no timestamp: {one_line(', '.join(map(str, reasons)))}.")
    signed = tsp.TimeStampResp.load(reply)["time_stamp_token"]["content"]
    _check_digest(signed)
    if signed["signer_infos"][0]["signature_algorithm"]["algorithm"].native == "rsassa_pss":
        raise Unsupported("It is signed with RSA-PSS, which is unsupported. Stamp with another authority.")
    encoded = [certificate.dump() for certificate in signed["certificates"] or ()]
    # The signature doesn't cover them, and their length stays the same.
    return reply.replace(b"".join(encoded), b"".join(sorted(encoded)), 1)


def _check_digest(signed: Any) -> None:
    """OpenSSL stops at a certificate that it doesn't trust, so an edited time would pass for just that."""
    signer = signed["signer_infos"][0]
    content = bytes(signed["encap_content_info"]["content"])
    digest = hashlib.new(signer["digest_algorithm"]["algorithm"].native, content).digest()
    if {"type": "message_digest", "values": [digest]} not in (
        attribute.native
        for attribute in signer["signed_attrs"]
        if attribute["type"].native == "message_digest"
    ):
        raise ReviewerError(_ALTERED)


def roots(ca: Path | None) -> list[x509.Certificate]:
    """Read the root certificates in a file, or give the public ones."""
    if ca is None:
        return _public_roots()
    content = read_bytes(ca, str(ca), _MAX_ROOTS_BYTES, pipes=True)
    try:
        if b"-----BEGIN" in content:
            return x509.load_pem_x509_certificates(content)
        return [x509.load_der_x509_certificate(content)]
    except ValueError as error:
        raise ReviewerError(
            f"{ca} holds no certificate. --ca takes root certificates, as PEM or DER."
        ) from error


@cache
def _public_roots() -> list[x509.Certificate]:
    with warnings.catch_warnings():
        # Some old roots have a serial number of zero, which cryptography warns about.
        warnings.simplefilter("ignore")
        return x509.load_pem_x509_certificates(Path(certifi.where()).read_bytes())


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *_: Any, **__: Any) -> None:
        """Only the address that the user gave is ever contacted."""


def request(url: str, message: bytes) -> bytes:
    """Ask an authority to stamp a message, and check that its reply answers this very request."""
    if not url.lower().startswith(("http://", "https://")):
        raise ReviewerError(f"--tsa takes an http:// or https:// address, not {quoted(url)}.")
    query = TimestampRequestBuilder().data(message).hash_algorithm(HashAlgorithm.SHA256).build()
    try:
        asking = urllib.request.Request(
            url, query.as_bytes(), {"Content-Type": "application/timestamp-query"}
        )
        with urllib.request.build_opener(_NoRedirects).open(asking, timeout=_TIMEOUT_SECONDS) as answer:
            reply: bytes = answer.read(MAX_REPLY_BYTES)
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise ReviewerError(f"No timestamp from {url}: {error}. Nothing was written.") from error
    try:
        token = Token(reply)
        if (token.imprint, token.nonce) != (hashlib.sha256(message).hexdigest(), query.nonce):
            raise ReviewerError("It answers another request.")
        token.is_trusted(_public_roots())
    except ReviewerError as error:
        raise ReviewerError(f"The reply from {url} was not kept. {error}") from error
    return reply
