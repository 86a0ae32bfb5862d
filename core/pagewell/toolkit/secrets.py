"""Keeps passwords, keys and tokens out of errors, attempts and logs."""

from __future__ import annotations

import re
from collections.abc import Iterable

MASK = "***"

_USER_INFO = re.compile(r"(?<=://)[^/?#\s]{1,2000}@")
_SECRET_PARAMETER = re.compile(
    r"([?&;#][\w.-]{0,40}(?:token|key|secret|password|passwd|signature|sig|credential|auth|jwt)=)"
    r"[^&#\s'\"]+",
    re.IGNORECASE,
)


def redact(text: str, secrets: Iterable[str] = ()) -> str:
    """Mask `secrets`, and the credentials and token parameters of any URL in `text`."""
    for secret in sorted(secrets, key=len, reverse=True):
        # A secret as short as a syllable is masked only where it stands alone.
        pattern = re.escape(secret) if len(secret) >= 8 else rf"(?<!\w){re.escape(secret)}(?!\w)"
        text = re.sub(pattern, MASK, text)
    return _SECRET_PARAMETER.sub(rf"\1{MASK}", _USER_INFO.sub(f"{MASK}@", text))
