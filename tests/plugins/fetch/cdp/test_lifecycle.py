"""Starting, finding, sharing and losing browsers, and leaving nothing behind."""

import asyncio
import contextlib
import logging
import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from pagewell import ConfigError, DeadlineError, Fetch, Page, PluginError, hookimpl
from pagewell_plugins.fetch.cdp import Cdp, browsers
from pagewell_plugins.fetch.cdp.launch import find_program
from tests.support.browsers import app, eventually
from tests.support.pages import ARTICLE, OPENING, SHELL

browser = pytest.mark.browser

PROGRAM = """
import os, sys, time
from pagewell import Fetch

def render():
    fetcher = Fetch(cdp_endpoint="local", allow_private=True)
    print(fetcher.fetch_content(sys.argv[1], strategy="cdp")["quality"], flush=True)

render()
"""


def start_program(server, tmp_path, ending):
    return subprocess.Popen(
        [sys.executable, "-W", "error", "-c", PROGRAM + ending, server.serve("/", ARTICLE)],
        env={**os.environ, "TMPDIR": str(tmp_path), "HOME": str(tmp_path)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def processes_using(folder):
    everyone = psutil.process_iter(["cmdline"])
    return [p for p in everyone if str(folder) in " ".join(p.info["cmdline"] or ())]


def local_browsers():
    found = []
    for child in psutil.Process().children():
        with contextlib.suppress(psutil.Error):
            if "--remote-debugging-pipe" in " ".join(child.cmdline()):
                found.append(child)
    return found


def test_unconfigured_it_is_absent_and_says_how_to_set_it_up():
    assert "cdp" not in Fetch().strategies
    with pytest.raises(ConfigError, match="CDP_ENDPOINT"):
        Fetch().fetch_content("http://quay.test/", strategy="cdp")


def test_an_endpoint_that_is_no_address_is_refused():
    with pytest.raises(ConfigError, match="ws://localhost:9222"):
        Fetch(cdp_endpoint="chrome")


def test_a_missing_or_broken_program_leaves_the_chain_whole(server, tmp_path):
    broken = tmp_path / "chrome"
    broken.write_text("#!/bin/sh\necho 'libnss3.so is missing' >&2")
    broken.chmod(0o755)
    for program, cause in ((tmp_path / "absent", "was not found"), (broken, "libnss3.so")):
        config = {"plugins": {"cdp": {"executable": str(program)}}}
        fetcher = Fetch(cdp_endpoint="local", config=config, allow_private=True)
        result = fetcher.fetch_content(server.serve("/", SHELL))
        assert result["quality"] == "low"
        assert cause in result["metadata"]["attempts"][-1]["reason"]


@pytest.mark.parametrize("scheme", ["ws", "http"])
def test_the_endpoints_token_is_sent_and_never_shown(server, caplog, scheme):
    caplog.set_level(logging.DEBUG)
    server.serve("*", "no", 401)
    endpoint = f"{scheme}://127.0.0.1:{server.port}/hidden-path?pin=open-sesame"
    fetcher = Fetch(cdp_endpoint=endpoint, allow_private=True)
    with pytest.raises(PluginError, match="401") as raised:
        fetcher.fetch_content(server.origin, strategy="cdp")
    assert server.paths[0].endswith("?pin=open-sesame")
    shown = f"{raised.value} {raised.value.attempts} {fetcher} {fetcher.plugins} {caplog.text}"
    assert "sesame" not in shown
    assert "hidden" not in shown


@browser
@pytest.mark.parametrize(
    "form", ["http://127.0.0.1:{}", "ws://localhost:{}/", "ws://chrome:{}", None]
)
def test_every_form_of_endpoint_is_understood(server, chromium, dns, render_at, form):
    dns["chrome"] = ["127.0.0.1"]
    endpoint = form.format(chromium.port) if form else f"{chromium.debugger}?token=abc"
    assert OPENING in render_at(endpoint, server.serve("/", ARTICLE))["content"]


@browser
def test_fifty_renders_share_the_cap_and_leave_no_context_open(server, chromium, render_at):
    most_open = 0

    def count(exchange):
        nonlocal most_open
        most_open = max(most_open, len(chromium.contexts))
        exchange.reply(ARTICLE)

    def render(number):
        config = {"plugins": {"cdp": {"max_pages": 2}}}
        return render_at(chromium.endpoint, f"{url}?{number}", config=config, timeout=120)

    url = server.route("/", count)
    with ThreadPoolExecutor(8) as pool:
        assert all(OPENING in result["content"] for result in pool.map(render, range(50)))
    assert most_open == 2
    eventually(lambda: not chromium.contexts)


@browser
def test_cancelling_closes_the_page_and_its_connections(server, endpoint):
    asked, hung_up = threading.Event(), threading.Event()

    def hold(exchange):
        asked.set()
        with contextlib.suppress(OSError):
            exchange.rfile.read(1)
        hung_up.set()

    async def cancel():
        fetcher = Fetch(cdp_endpoint=endpoint, allow_private=True)
        call = asyncio.create_task(fetcher.afetch_content(url, strategy="cdp"))
        assert await asyncio.to_thread(asked.wait, 20)
        call.cancel()

    server.route("/hold", hold)
    url = server.serve("/", app("fetch('/hold')"))
    asyncio.run(cancel())
    assert hung_up.wait(5)


@browser
def test_calls_that_time_out_at_any_moment_leave_no_local_context(server, render):
    url = server.serve("/", app("for (;;);"))
    render(server.serve("/warm", ARTICLE))
    for timeout in (0.005, 0.01, 0.02, 0.05, 0.1, 0.3):
        with pytest.raises(DeadlineError):
            render(url, timeout=timeout)

    class Counter:
        @hookimpl
        async def fetch(self, request):
            async with browsers.fresh_context(Cdp(endpoint="local"), request) as context:
                listed = await context.connection.call("", "Target.getBrowserContexts")
            others = set(listed["browserContextIds"]) - {context.id}
            return Page(request.url, f"{len(others)} open", "text/plain")

    counter = Fetch(plugins=[Counter()], allow_private=True, config={"disable": ["cache"]})
    eventually(lambda: counter.fetch_content(url)["content"].strip() == "0 open")


@browser
def test_a_killed_remote_browser_ends_the_call(server, start_chromium, render_at):
    doomed = start_chromium()
    server.route("/kill", lambda exchange: doomed.kill())
    with pytest.raises(PluginError, match="browser"):
        render_at(doomed.endpoint, server.serve("/", app("fetch('/kill')")))
    with pytest.raises(PluginError, match="out of reach"):
        render_at(doomed.endpoint, server.origin)


@browser
def test_the_local_browser_is_shared_and_restarted_after_a_crash(server, render):
    url = server.serve("/", ARTICLE)
    render(url)
    before = local_browsers()
    copy = pickle.loads(pickle.dumps(Fetch(cdp_endpoint="local", allow_private=True)))
    copy.fetch_content(url, strategy="cdp")
    assert local_browsers() == before

    server.route("/kill", lambda exchange: [process.kill() for process in before])
    with pytest.raises(PluginError, match="crashed"):
        render(server.serve("/doomed", app("fetch('/kill')")))
    assert OPENING in render(url)["content"]

    for process in local_browsers():
        process.kill()
    assert OPENING in render(url)["content"]


@browser
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.parametrize("hoarded", ["new Uint8Array(1e8).fill(1)", "new Blob([block])"])
def test_a_page_that_allocates_without_end_costs_only_its_own_call(server, render, hoarded):
    hoard = f"""const kept = [], block = new Uint8Array(1e8).fill(1);
        (async () => {{
          for (let count = 0; count < 30; count++) {{
            kept.push({hoarded});
            await kept.at(-1).slice(0, 1).arrayBuffer?.();
          }}
          await fetch('/3-gigabytes');
        }})().finally(show)"""
    hoarding_ended = threading.Event()
    server.route("/wait", lambda exchange: hoarding_ended.wait(60) and exchange.reply("ok"))
    patient = server.serve("/patient", app("fetch('/wait').then(() => show())"))

    with ThreadPoolExecutor(1) as pool:
        neighbour = pool.submit(render, patient, timeout=90)
        eventually(lambda: "/wait" in server.paths)
        with contextlib.suppress(PluginError):  # it may crash, or see its allocation fail
            render(
                server.serve("/", app(hoard)), {"plugins": {"cdp": {"max_wait": 40}}}, timeout=50
            )
        hoarding_ended.set()
        assert OPENING in neighbour.result()["content"]
    assert "/" in server.paths
    assert "/3-gigabytes" not in server.paths


def test_the_remedy_for_windows_works_with_todays_chrome(monkeypatch):
    """Since version 136, Chrome ignores the port unless it is given a profile of its own."""
    with monkeypatch.context() as patch, pytest.raises(PluginError, match="--user-data-dir"):
        patch.setattr(os, "name", "nt")
        find_program(None)


@browser
def test_a_hung_local_browser_is_replaced(server, render, monkeypatch):
    url = server.serve("/", ARTICLE)
    render(url)
    hung = local_browsers()
    for process in hung:
        process.suspend()
    try:
        with monkeypatch.context() as patch, pytest.raises(DeadlineError):
            patch.setattr(browsers, "_SECONDS_BEFORE_HUNG", 0.5)
            render(url, timeout=0.2)
        assert OPENING in render(url)["content"]
    finally:
        for process in hung:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.resume()


@browser
def test_an_idle_local_browser_is_closed(server, render, monkeypatch):
    monkeypatch.setattr(browsers, "_IDLE_SECONDS", 0.5)
    render(server.serve("/", ARTICLE))
    running = len(local_browsers())
    eventually(lambda: len(local_browsers()) == running - 1)


@browser
def test_a_program_that_exits_leaves_nothing(server, tmp_path):
    assert start_program(server, tmp_path, "").communicate() == ("high\n", "")
    assert list(tmp_path.iterdir()) == []
    eventually(lambda: not processes_using(tmp_path))


@browser
def test_a_killed_program_leaves_nothing_even_while_its_fork_lives(server, tmp_path):
    ending = "os.fork(); print('forked', flush=True); sys.stdin.read()"
    with start_program(
        server, tmp_path, "import warnings; warnings.simplefilter('ignore')\n" + ending
    ) as program:
        assert program.stdout.readline() == "high\n"
        assert "forked" in program.stdout.readline()
        assert processes_using(tmp_path)
        assert not any(
            connection.status == psutil.CONN_LISTEN
            for process in processes_using(tmp_path)
            for connection in process.net_connections()
        )
        program.kill()
        eventually(lambda: not processes_using(tmp_path) and not list(tmp_path.iterdir()))


@browser
def test_a_forked_child_renders_in_a_browser_of_its_own(server, tmp_path):
    ending = """
import warnings; warnings.simplefilter("ignore", DeprecationWarning)
if os.fork() == 0:
    render()
    sys.exit()
os.wait()
render()"""
    assert start_program(server, tmp_path, ending).communicate()[0] == "high\n" * 3
    assert list(tmp_path.iterdir()) == []
