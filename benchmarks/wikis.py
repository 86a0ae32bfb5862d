"""Crawls a real MediaWiki and a real DokuWiki with no options, and checks the rows.

    apt-get install mediawiki dokuwiki php-cli php-sqlite3
    python -m benchmarks.wikis [FOLDER]

Each wiki gets 15 pages with three revisions each, and is served on loopback. The wikis and the
rows are left in FOLDER, if one is given.
"""

import contextlib
import functools
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.sites import prose

TOPICS = "Anchors Berths Cranes Dredging Ferries Fuel Locks Moorings Pilots Quays Radar Tides Tugs"
NAMES = [*TOPICS.split(), "Weather"]
DOKUWIKI_FOLDERS = "pages attic meta media media_attic media_meta cache index locks tmp log"
# PHP runs this before each page, so that no link leads to another host.
PREPEND = r"""<?php
define('DOKU_CONF', __DIR__ . '/');
if (PHP_SAPI != 'cli') ob_start(fn($page) =>
    preg_replace('~ (href|src)="(https?:)?//(?!127\.0\.0\.1)[^"]*"~', '', $page));
"""


def php(folder, *arguments, start=subprocess.check_output, **keywords):
    environment = {**os.environ, "MW_CONFIG_FILE": str(folder / "LocalSettings.php")}
    command = ["php", "-d", f"auto_prepend_file={folder}/prepend.php", *map(str, arguments)]
    return start(command, env=environment, text=True, **keywords)


def revisions(home, heading):
    """Yield each page's name and text, three times over."""
    for edition in range(3):
        for n, name in enumerate([home, *NAMES]):
            first, *rest = prose(f"{name} {edition}")
            linked = NAMES[::2] if name == home else [NAMES[n % len(NAMES)], "Unwritten"]
            links = "See " + ", ".join(f"[[{other}]]" for other in linked) + "."
            yield name, "\n\n".join([first, heading.format("In practice"), *rest, links])


def set_up_mediawiki(folder, origin):
    root = Path("/usr/share/mediawiki")
    options = ["--dbtype=sqlite", f"--dbpath={folder}", f"--confpath={folder}", "--scriptpath="]
    options += [f"--server={origin}", "--pass=a-long-password", "--skins=Vector"]
    php(folder, root / "maintenance/install.php", *options, "Harbour", "Admin")
    with (folder / "LocalSettings.php").open("a") as settings:
        settings.write("$wgPingback = $wgUseInstantCommons = $wgEnableEmail = false;\n")
    pages = "".join(
        f"<page><title>{name}</title><revision><timestamp>{stamp(n)}</timestamp>"
        f"<contributor><username>Admin</username></contributor><text>{text}</text></revision></page>"
        for n, (name, text) in enumerate(revisions("Main Page", "== {} =="))
    )
    php(folder, root / "maintenance/importDump.php", input=f"<mediawiki>{pages}</mediawiki>")
    for script in ("rebuildrecentchanges.php", "runJobs.php"):
        php(folder, root / "maintenance" / script)
    return root


def stamp(seconds):
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + 1 + seconds))


def set_up_dokuwiki(folder, origin, **settings):
    root = Path("/usr/share/dokuwiki")
    for name in DOKUWIKI_FOLDERS.split():
        (folder / name).mkdir()
    settings |= {"savedir": str(folder), "title": "Harbour", "updatecheck": 0, "dnslookups": 0}
    lines = (f"$conf['{name}'] = {value!r};\n" for name, value in settings.items())
    (folder / "local.php").write_text("<?php\n" + "".join(lines))
    for name, text in revisions("start", "===== {} ====="):
        (draft := folder / "draft.txt").write_text(f"====== {name} ======\n\n{text}")
        php(folder, root / "bin/dwpage.php", "commit", "-m", "Edit", draft, name.lower())
    return root


@contextlib.contextmanager
def serving(set_up, folder):
    folder.mkdir(parents=True)
    (folder / "prepend.php").write_text(PREPEND)
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    root = set_up(folder, f"http://{address}")
    with (folder / "requests.log").open("w") as log:
        server = php(folder, "-S", address, "-t", root, start=subprocess.Popen, stderr=log)
    try:
        while "started" not in (folder / "requests.log").read_text() and server.poll() is None:
            time.sleep(0.1)
        yield f"http://{address}/"
    finally:
        server.terminate()
        server.wait()


def main(folder):
    # DokuWiki marks a page `noindex` for five days after an edit, so it is tried both ways.
    aged = functools.partial(set_up_dokuwiki, indexdelay=0)
    wikis = {"MediaWiki": set_up_mediawiki, "DokuWiki-new": set_up_dokuwiki, "DokuWiki-aged": aged}
    for name, set_up in wikis.items():
        with serving(set_up, folder / name) as url:
            started, output = time.monotonic(), folder / f"{name}.jsonl"
            command = ["-m", "pagewell", "crawl", url, "-o", output, "--allow-private"]
            subprocess.run([sys.executable, *command], check=True)
            seconds = time.monotonic() - started
        rows = [json.loads(line) for line in output.read_text().splitlines()]
        pages = [row for row in rows if "content" in row]
        real = sum("In practice" in row["content"] for row in pages)
        requests = (folder / name / "requests.log").read_text().count("]: GET ")
        print(
            f"{name}: {real} of 15 pages, {len(pages) - real} other results, "
            f"{len(rows) - len(pages)} failures, {requests} requests, {seconds:.0f} s"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1] if sys.argv[1:] else temporary).resolve())
