"""What the local browser is started with: its program, flags, environment and profile."""

from __future__ import annotations

import json
import os
import re
import shutil
from pathlib import Path

from pagewell import ConfigError, PluginError

_PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
)
_UNWANTED_FEATURES = (
    # These would tell a third party about the pages, or send packets around the proxy.
    "AutofillServerCommunication",
    "MediaRouter",
    "OptimizationHints",
    "Translate",
    "WebRtcHideLocalIpsWithMdns",
    # These fetch https in place of the http URL that was asked for.
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsFirstModeIncognito",
    "HttpsUpgrades",
    # These start processes for every context, which cost almost as much as the page's own.
    "BackForwardCache",
    "SpareRendererForSitePerProcess",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxPopup",
)
_FLAGS = (
    "--headless",
    # Unlike a port, a pipe is closed to other users of the machine.
    "--remote-debugging-pipe",
    # The browser can reach nothing by itself. Pages go through our proxy, which does the look-ups.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    f"--disable-features={','.join(_UNWANTED_FEATURES)}",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-component-extensions-with-background-pages",
    "--disable-domain-reliability",
    "--disable-sync",
    "--disable-breakpad",
    "--disable-extensions",
    "--disable-default-apps",
    "--block-new-web-contents",
    "--disable-background-timer-throttling",
    "--disable-renderer-backgrounding",
    "--disable-backgrounding-occluded-windows",
    "--disable-gpu",
    "--js-flags=--max-old-space-size=1024",
    "--no-first-run",
    "--no-startup-window",
    "--mute-audio",
    "--password-store=basic",
    "--use-mock-keychain",
    "--log-level=2",
)
# The rest of the environment may hold keys, and the browser runs strangers' code.
_INHERITED = ("PATH", "LANG", "LC_", "TZ", "LD_LIBRARY_PATH", "FONTCONFIG_", "CHROME_DEVEL_SANDBOX")
_CERTIFICATE = re.compile(r"-----BEGIN CERTIFICATE-----([^-]+)-----END")


def find_program(executable: str | None) -> str:
    if os.name != "posix":
        raise PluginError(
            'the endpoint "local" needs Linux or macOS; start Chrome with '
            "--remote-debugging-port=9222 and set CDP_ENDPOINT to ws://localhost:9222"
        )
    for name in [str(Path(executable).expanduser())] if executable else _PROGRAMS:
        if path := shutil.which(name):
            return str(Path(path).absolute())
    raise PluginError(
        f"{executable or 'Chrome or Chromium'} was not found; "
        "install one, or name it as executable under [plugins.cdp]"
    )


def command(program: str, folder: Path) -> list[str]:
    # As root, Chromium will not start with its sandbox.
    sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
    return [program, *_FLAGS, *sandbox, f"--user-data-dir={folder}"]


def environment(folder: Path) -> dict[str, str]:
    """Keep all that the browser writes in `folder`, which is also its working directory."""
    inherited = {name: value for name, value in os.environ.items() if name.startswith(_INHERITED)}
    # Relative, since Chromium puts a socket there, and a socket's path must be short.
    return {**inherited, "HOME": str(folder), "TMPDIR": "."}


def read_authorities(ca_file: str | None) -> list[str]:
    if not ca_file:
        return []
    try:
        pem = Path(ca_file).read_text(encoding="latin-1")
    except OSError as error:
        raise ConfigError(f"cannot read network.ca_file ({ca_file}): {error.strerror}") from None
    return ["".join(body.split()) for body in _CERTIFICATE.findall(pem)]


def write_profile(folder: Path, authorities: list[str]) -> None:
    preferences = {
        "certificates": {"ca_certificates": authorities},
        "webrtc": {"ip_handling_policy": "disable_non_proxied_udp"},
        "safebrowsing": {"enabled": False},
        "alternate_error_pages": {"enabled": False},
        "net": {"network_prediction_options": 2},  # no preloading
    }
    (folder / "Default").mkdir()
    (folder / "Default" / "Preferences").write_text(json.dumps(preferences))
    (folder / "Local State").write_text(json.dumps({"dns_over_https": {"mode": "off"}}))
