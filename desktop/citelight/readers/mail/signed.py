"""Take signed mail and signed files out of their PKCS #7 wrapper. The signature is not checked."""

import base64
import io
from dataclasses import replace
from pathlib import PurePosixPath

from asn1crypto import cms, pem

from citelight.readers.file_types import READERS
from citelight.readers.original import Original
from citelight.system.errors import SkippedError
from citelight.system.translation import tr


def content_of(data: bytes) -> bytes:
    """Return what was signed, or raise an error if the wrapper is encrypted or holds only a signature."""
    if data.lstrip().startswith(b"-----BEGIN"):
        data = pem.unarmor(data)[2]
    elif data.startswith(b"MI") and not data.upper().startswith(b"MIME-"):  # how the wrapper begins in Base64
        data = base64.b64decode(data)
    if not data.startswith(b"\x30"):  # Outlook gives this name to a clear-signed message, which has no wrapper
        return data
    wrapper = cms.ContentInfo.load(data)
    if wrapper["content_type"].native != "signed_data":
        raise SkippedError(tr("It is encrypted: save a readable copy."))
    content: bytes | None = wrapper["content"]["encap_content_info"]["content"].native
    if not content:
        raise SkippedError(tr("It holds only a signature. Add the document that was signed."))
    return content


def unwrapped(original: Original) -> Original:
    """Return the file inside one such as contract.pdf.p7m. Without an extension of its own, it is a message."""
    data, name = content_of(original.data()), PurePosixPath(original.name).stem
    if PurePosixPath(name).suffix.lower() not in READERS:
        name += ".eml"
    return replace(original, name=name, stream=io.BytesIO(data), size=len(data))
