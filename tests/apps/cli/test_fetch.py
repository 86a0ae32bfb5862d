import json
import ssl

import pytest
import trustme

from tests.support.cli import EXAMPLE, pagewell
from tests.support.pages import ARTICLE, OPENING, SHELL, article


def test_content_goes_to_stdout_and_nothing_to_stderr(server):
    done = pagewell("fetch", server.serve("/", ARTICLE), "--allow-private", "-H", "X-Key: a:b")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith(f"# The harbour wall\n\n{OPENING}")
    assert server.requests[0].headers["X-Key"] == "a:b"


def test_a_file_its_url_and_standard_input_give_the_same():
    outputs = {
        pagewell("fetch", EXAMPLE).stdout,
        pagewell("fetch", EXAMPLE.as_uri()).stdout,
        pagewell("fetch", "-", stdin=EXAMPLE.read_text("utf-8")).stdout,
    }
    assert len(outputs) == 1
    assert "| Iso | Isophase |" in outputs.pop()


def test_a_files_links_resolve_against_the_url_given(tmp_path):
    (path := tmp_path / "PAGE.HTM").write_text(
        article(extra='<p>See <a href="map">the map</a> for the way.</p>')
    )
    done = pagewell(
        "fetch", path, "--url", "https://port.example/a/", "--json", "--strategy", "soup"
    )
    result = json.loads(done.stdout)
    assert "(https://port.example/a/map)" in result["content"]
    assert (result["url"], result["strategy"]) == ("https://port.example/a/", "soup")


def test_a_bare_address_means_https(start_server, tmp_path):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    url = start_server(tls=context).serve("/page", ARTICLE).removeprefix("https://")
    assert (
        OPENING
        in pagewell("fetch", url, "--allow-private", SSL_CERT_FILE=str(tmp_path / "ca.pem")).stdout
    )


def test_output_is_utf8_whatever_the_locale():
    page = article("防波堤 → wall")
    assert "防波堤 → wall" in pagewell("fetch", "-", stdin=page, PYTHONIOENCODING="ascii").stdout


def test_low_quality_is_said_on_stderr():
    done = pagewell("fetch", "-", stdin=SHELL)
    assert done.returncode == 0
    assert "low quality" in done.stderr
    assert "low quality" not in done.stdout


@pytest.mark.parametrize(
    ("arguments", "code", "complaint"),
    [
        (["{origin}/"], 1, "--allow-private"),
        (["{origin}/gone", "--allow-private"], 1, "404"),
        (["missing.html"], 1, "missing.html: No such file"),
        (["-"], 1, "standard input: the page is empty"),
        (["."], 2, "is a folder"),
        (["ftp://127.0.0.1/"], 2, "only http and https"),
        (["-", "--strategy", "sop"], 2, "Did you mean 'soup'"),
        (["-", "--config", "none.toml"], 2, "cannot read the config"),
    ],
)
def test_a_failure_is_one_line_and_an_exit_code(server, tmp_path, arguments, code, complaint):
    done = pagewell("fetch", *(a.format(origin=server.origin) for a in arguments), cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (code, "", 1)
    assert complaint in done.stderr


def test_plugins_lists_order_state_and_reason(tmp_path):
    (config := tmp_path / "c.toml").write_text('disable = ["wall"]\n[plugins.soup]\npriority = 150')
    listing = pagewell("plugins", "--config", config).stdout
    rows = {line.split()[1]: line for line in listing.splitlines() if line.startswith(" ")}
    assert list(rows).index("soup") < list(rows).index("learned") < list(rows).index("readability")
    assert "disabled" in rows["wall"]
    assert "unconfigured" in rows["cdp"]
    assert "CDP_ENDPOINT" in rows["cdp"]
    assert "active" in rows["pdf"]
