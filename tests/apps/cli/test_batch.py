import contextlib
import json
import os
import pty
import resource
import signal
import subprocess
import sys

import psutil
import pytest

from tests.apps.batch.support import Site, is_gone, stored_rows, wait_until
from tests.support.cli import pagewell
from tests.support.pages import OPENING, article


@pytest.fixture
def site(server):
    return Site(server)


@pytest.fixture
def output(tmp_path):
    return tmp_path / "out.jsonl"


@pytest.fixture
def listing(tmp_path):
    def listing(urls):
        (path := tmp_path / "urls.txt").write_text("\n".join(urls))
        return path

    return listing


@pytest.fixture
def start(output):
    processes = []

    def start(source, *arguments, **keywords):
        command = ["batch", source, "-o", output, "--allow-private", "--delay", "0", *arguments]
        keywords.setdefault("stderr", subprocess.PIPE)
        # A shell ignores Ctrl-C for its background jobs, and their children inherit that.
        keywords.setdefault("preexec_fn", lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        processes.append(
            subprocess.Popen([sys.executable, "-m", "pagewell", *command], text=True, **keywords)
        )
        return processes[-1]

    yield start
    for process in processes:
        with process:
            process.kill()


def whole_lines(path):
    return path.read_bytes().split(b"\n")[:-1] if path.exists() else []


def test_a_list_on_stdin_gives_rows_and_a_summary(site, output):
    urls = [*site.urls(2), *site.urls(1), site.server.origin + "/missing"]
    done = pagewell("batch", "-", "-o", output, "--allow-private", stdin="\r\n".join(urls))
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (0, "", 1)
    assert "2 succeeded, 1 failed (1 NotFoundError)" in done.stderr
    assert sorted(row["url"] for row in stored_rows(output)) == sorted(set(urls))


def test_after_kill_9_no_row_is_lost_repeated_or_fetched_again(site, output, listing, start):
    site.latency = 0.05
    source = listing(site.urls(60))
    finished = {}
    for progress in (1, 15, 30):
        process = start(source)
        wait_until(lambda progress=progress: len(whole_lines(output)) >= progress)
        children = psutil.Process(process.pid).children()
        process.kill()
        process.wait()
        assert children
        wait_until(lambda children=children: all(is_gone(child.pid) for child in children))
        for line in whole_lines(output):
            path = json.loads(line)["url"].removeprefix(site.server.origin)
            finished.setdefault(line, (path, site.pages.count(path)))

    assert start(source).wait() == 0
    assert sorted(row["url"] for row in stored_rows(output)) == sorted(site.urls(60))
    assert whole_lines(output)[: len(finished)] == list(finished)
    assert all(site.pages.count(path) == count for path, count in finished.values())


def test_a_second_run_on_one_file_is_refused_and_ctrl_c_ends_the_first(site, listing, start):
    site.latency = 600
    first = start(source := listing(site.urls(3)))
    wait_until(lambda: site.pages)
    second = start(source)
    assert "another `pagewell batch` is writing" in second.communicate()[1]
    assert second.returncode == 2

    first.send_signal(signal.SIGINT)
    [message] = first.communicate()[1].splitlines()
    assert message.endswith("Run it again to resume.")
    assert first.returncode == 130


def test_a_full_disk_leaves_whole_rows_to_resume_from(site, output, listing, start):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
    process = start(source := listing(site.urls(8)), preexec_fn=limit_file_size, env=environment)
    assert f"{output}: File too large; the rows so far are safe" in process.communicate()[1]
    assert process.returncode == 1
    assert 0 < len(stored_rows(output)) < 8
    assert start(source).wait() == 0
    assert len(stored_rows(output)) == 8


def test_a_terminal_gets_a_progress_bar(site, listing, start):
    terminal, device = pty.openpty()
    start(listing(site.urls(3)), stderr=device, env={**os.environ, "TERM": "xterm"})
    os.close(device)
    shown = b""
    with contextlib.suppress(OSError):
        while data := os.read(terminal, 4096):
            shown += data
    os.close(terminal)
    assert b"3/3" in shown
    assert b"3 succeeded" in shown


def test_a_folder_is_extracted_and_resumed(tmp_path, output):
    (pages := tmp_path / "pages" / "old news").mkdir(parents=True)
    (pages / "A.HTM").write_text(article(extra='<p>See <a href="map">the map</a> for it.</p>'))
    (pages / "empty.html").touch()
    (pages / "._A.HTM").touch()
    (pages / "logo.png").touch()
    pagewell("batch", pages.parent, "-o", output, "--url", "https://example.com")
    rows = {row["url"]: row for row in stored_rows(output)}
    assert "(https://example.com/old%20news/map)" in rows.pop((pages / "A.HTM").as_uri())["content"]
    assert [row["error_type"] for row in rows.values()] == ["NoContentError"]
    assert "2 done before" in pagewell("batch", ".", "-o", output, cwd=pages).stderr


def test_rows_can_go_to_stdout(site, listing):
    done = pagewell("batch", listing(site.urls(1)), "-o", "-", "--allow-private")
    assert OPENING in json.loads(done.stdout)["content"]


def test_the_input_is_not_taken_as_the_output(site, listing):
    done = pagewell("batch", source := listing(site.urls(1)), "-o", source)
    assert (done.returncode, source.read_text()) == (2, site.urls(1)[0])
    assert "is the input" in done.stderr


def test_a_list_without_urls_makes_no_output(listing, output):
    done = pagewell("batch", listing(["# nothing yet"]), "-o", output)
    assert (done.returncode, output.exists()) == (2, False)
    assert "holds no URLs" in done.stderr
