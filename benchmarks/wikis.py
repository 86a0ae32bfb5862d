"""Crawls a real MediaWiki and a real DokuWiki with no options, and checks the rows.

    apt-get install mediawiki dokuwiki php-cli php-sqlite3
    python -m benchmarks.wikis [FOLDER]

Each wiki gets 15 pages with three revisions each, and is served on loopback. A private MediaWiki
is crawled too, as its administrator, with the cookies that curl and Chromium export after logging
in. That needs both programs, and Playwright or Patchright. The wikis and the rows are left in
FOLDER, if one is given.
"""

import contextlib
import functools
import json
import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.browsers import LOOPBACK_ONLY
from tests.support.sites import prose

TOPICS = "Anchors Berths Cranes Dredging Ferries Fuel Locks Moorings Pilots Quays Radar Tides Tugs"
NAMES = [*TOPICS.split(), "Weather"]
PASSWORD = "a-long-password"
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
    options += [f"--server={origin}", f"--pass={PASSWORD}", "--skins=Vector"]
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


def set_up_private_mediawiki(folder, origin):
    root = set_up_mediawiki(folder, origin)
    with (folder / "LocalSettings.php").open("a") as settings:
        settings.write("$wgGroupPermissions['*']['read'] = false;\n")
    return root


def ask_api(url, *arguments):
    command = ["curl", "-sS", "--noproxy", "*", f"{url}api.php?format=json", *map(str, arguments)]
    return json.loads(subprocess.check_output(command))


def export_with_curl(url, file):
    jar = ["-b", file, "-c", file]
    tokens = ask_api(url, *jar, "-d", "action=query&meta=tokens&type=login")["query"]["tokens"]
    form = f"action=clientlogin&username=Admin&password={PASSWORD}&loginreturnurl={url}"
    ask_api(url, *jar, "-d", form, "--data-urlencode", f"logintoken={tokens['logintoken']}")
    return lambda: ask_api(url, "-b", file, "-d", "action=query&meta=userinfo")


def export_with_chromium(url, file):
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        from patchright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = [f"--host-resolver-rules={LOOPBACK_ONLY}", "--no-proxy-server"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = browser.new_page()
        page.goto(f"{url}index.php?title=Special:UserLogin")
        page.fill("#wpName1", "Admin")
        page.fill("#wpPassword1", PASSWORD)
        page.click("#wpLoginAttempt")
        page.wait_for_selector("#pt-logout", state="attached")
        cookies = page.context.storage_state(path=file)["cookies"]
    header = "; ".join(f"{cookie['name']}={cookie['value']}" for cookie in cookies)
    return lambda: ask_api(url, "-b", header, "-d", "action=query&meta=userinfo")


def users_doings(folder):
    """Return the rows that a link could add or change: edits, logged actions and watched pages."""
    with contextlib.closing(sqlite3.connect(folder / "my_wiki.sqlite")) as database:
        tables = ("revision", "logging", "watchlist", "user_properties")
        return [database.execute(f"SELECT * FROM {table}").fetchall() for table in tables]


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


def crawl(name, url, wiki_folder, *options):
    """Crawl a wiki with the command, and print what came of it."""
    log, output = wiki_folder / "requests.log", wiki_folder.parent / f"{name}.jsonl"
    started, earlier = time.monotonic(), log.read_text().count("]: GET ")
    command = ["-m", "pagewell", "crawl", url, "-o", output, "--allow-private", *options]
    subprocess.run([sys.executable, *command], check=True)
    seconds = time.monotonic() - started
    rows = [json.loads(line) for line in output.read_text().splitlines()]
    pages = [row for row in rows if "content" in row]
    real = sum("In practice" in row["content"] for row in pages)
    requests = log.read_text().count("]: GET ") - earlier
    print(
        f"{name}: {real} of 15 pages, {len(pages) - real} other results, "
        f"{len(rows) - len(pages)} failures, {requests} requests, {seconds:.0f} s"
    )


def crawl_private_wiki(folder):
    with serving(set_up_private_mediawiki, folder) as url:
        crawl("MediaWiki-guest", url, folder)
        for name, export in (("curl", export_with_curl), ("Chromium", export_with_chromium)):
            ask_who = export(url, file := folder / f"cookies-{name}")
            before = users_doings(folder)
            crawl(f"MediaWiki-{name}", url, folder, "--cookies", file)
            user = ask_who().get("query", {}).get("userinfo", {}).get("name", "nobody")
            state = "unchanged" if users_doings(folder) == before else "CHANGED"
            print(f"  afterwards the session is {user}'s, and the wiki is {state}")


def main(folder):
    # DokuWiki marks a page `noindex` for five days after an edit, so it is tried both ways.
    aged = functools.partial(set_up_dokuwiki, indexdelay=0)
    wikis = {"MediaWiki": set_up_mediawiki, "DokuWiki-new": set_up_dokuwiki, "DokuWiki-aged": aged}
    for name, set_up in wikis.items():
        with serving(set_up, folder / name) as url:
            crawl(name, url, folder / name)
    crawl_private_wiki(folder / "MediaWiki-private")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1] if sys.argv[1:] else temporary).resolve())
