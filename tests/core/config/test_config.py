import enum
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

import attrs
import pytest

from pagewell import ConfigError, Extraction, Fetch, hookimpl, setting
from tests.support.pages import ARTICLE


@attrs.frozen
class Echo:
    word: str = setting("default", env="ECHO_WORD", argument="veilrender_token")

    @hookimpl
    def extract(self):
        return Extraction(text=self.word, exact=True)


def echoed(**keywords):
    return Fetch(plugins=[Echo], **keywords).extract_content(ARTICLE)["content"]


def test_arguments_beat_the_environment_which_beats_the_file(monkeypatch):
    config = {"plugins": {"echo": {"word": "file"}}}
    assert echoed() == "default"
    assert echoed(config=config) == "file"
    monkeypatch.setenv("ECHO_WORD", "environment")
    assert echoed(config=config) == "environment"
    assert echoed(config=config, veilrender_token="argument") == "argument"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    path = tmp_path / "pagewell.toml"
    path.write_text('[plugins.echo]\nword = "grüß"\n', encoding=encoding, newline=newline)
    assert echoed(config=path) == echoed(config=str(path)) == "grüß"


def test_the_file_comes_from_the_variable_and_never_from_the_working_directory(
    tmp_path, monkeypatch
):
    (tmp_path / "pagewell.toml").write_text('[plugins.echo]\nword = "file"')
    monkeypatch.chdir(tmp_path)
    assert echoed() == "default"
    monkeypatch.setenv("PAGEWELL_CONFIG", "pagewell.toml")
    assert echoed() == "file"
    assert echoed(config={}) == "default"


@pytest.mark.parametrize(
    ("config", "complaint"),
    [
        ({"disabel": []}, "Did you mean 'disable'"),
        ({"disable": ["jinna"]}, "Did you mean 'jina'"),
        ({"enable": ["PDF"]}, "Did you mean 'pdf'"),
        ({"plugins": {"readabilty": {}}}, "Did you mean 'readability'"),
        ({"plugins": {"cache": {"tll": 1}}}, r"plugins.cache.tll.*Did you mean 'ttl'"),
        ({"plugins": {"cache": {"priorty": 1}}}, "Did you mean 'priority'"),
        ({"plugins": {"cache": {"ttl": "long"}}}, "plugins.cache.ttl must be a number"),
        ({"plugins": {"cache": {"ttl": -1}}}, "plugins.cache.*ttl"),
        ({"plugins": {"soup": {"priority": "1"}}}, "priority must be a number"),
        ({"plugins": {"soup": 1}}, "plugins.soup must be a table"),
        ({"network": {"allow_host": []}}, "Did you mean 'allow_hosts'"),
        ({"network": {"allow_private": "false"}}, "true or false"),
        ({"network": {"allow_hosts": ["http://wiki/"]}}, "leave out any scheme"),
        ({"limits": {"max_body_bytes": 0}}, "max_body_bytes"),
        ("/no/such/file.toml", "cannot read the config file"),
    ],
)
def test_a_mistake_is_an_error_that_names_it(config, complaint):
    with pytest.raises(ConfigError, match=complaint):
        Fetch(config=config)


def test_bad_toml_names_the_file_and_the_line(tmp_path):
    (path := tmp_path / "broken.toml").write_text("\ndisable = [jina]")
    with pytest.raises(ConfigError, match=r"broken\.toml.*line 2"):
        Fetch(config=path)


def test_disable_wins_over_keys_and_enable():
    fetcher = Fetch(api_keys="key", config={"disable": ["jina", "pdf"], "enable": ["pdf"]})
    assert not {"jina", "pdf"} & set(fetcher.strategies)


@pytest.mark.parametrize(
    ("keywords", "complaint"),
    [
        ({"strategy": "sop"}, "Did you mean 'soup'"),
        ({"lnks": False}, "Did you mean 'links'"),
        ({"format": "md"}, "unknown format"),
        ({"timeout": 0}, "timeout"),
        ({"timeout": float("nan")}, "timeout"),
        ({"timeout": "30"}, "timeout"),
        ({"proxy": "ftp://127.0.0.1:9"}, "proxy"),
    ],
)
def test_a_wrong_argument_is_an_error_before_any_request(server, fetcher, keywords, complaint):
    with pytest.raises(ConfigError, match=complaint):
        fetcher.fetch_content(server.serve("/", ARTICLE), **keywords)
    assert server.connections == 0


class Mood(enum.Enum):
    CALM = "calm"


@attrs.frozen
class Berth:
    name: str
    length: float = 10.0


@attrs.frozen
class Typed:
    port: int = setting(8080, env="TYPED_PORT", secret=True)
    loud: bool = setting(False, env="TYPED_LOUD")
    folder: Path | None = setting(env="TYPED_FOLDER")
    sizes: Sequence[int] = setting((), env="TYPED_SIZES")
    mood: Mood | None = None
    side: Literal["port", "starboard"] = "port"
    berths: list[Berth] = attrs.Factory(list)
    tables: Mapping[str, tuple[str, ...]] = attrs.Factory(dict)

    @hookimpl
    def edit_result(self, result):
        built.append(self)


built = []


def typed(**settings):
    Fetch(plugins=[Typed], config={"plugins": {"typed": settings}}).extract_content(ARTICLE)
    return built.pop()


def test_settings_arrive_as_the_types_that_they_are_annotated_with():
    given = typed(folder="~/x", mood="calm", berths=[{"name": "A"}], tables={"a": "b"}, sizes=[1])
    assert given == Typed(
        8080, False, Path.home() / "x", (1,), Mood.CALM, "port", [Berth("A")], {"a": ("b",)}
    )


def test_variables_are_converted_too(monkeypatch):
    for name, text in {"PORT": " 90 ", "LOUD": "Yes", "FOLDER": "/srv", "SIZES": "1, 2"}.items():
        monkeypatch.setenv(f"TYPED_{name}", text)
    assert typed() == Typed(90, True, Path("/srv"), (1, 2))
    monkeypatch.setenv("TYPED_PORT", "hunter2")
    with pytest.raises(ConfigError, match=r"^plugins\.typed\.port must be a whole number$"):
        typed()


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"port": "90"}, "port must be a whole number, not str"),
        ({"port": 1.5}, "port must be a whole number"),
        ({"sizes": [1, True]}, r"sizes\[1\] must be a whole number"),
        ({"sizes": 1}, "sizes must be a list"),
        ({"side": "starbord"}, "Did you mean 'starboard'"),
        ({"mood": "angry"}, "plugins.typed.mood"),
        ({"berths": [{"name": "A", "lenght": 1}]}, r"berths\[0\].lenght'. Did you mean 'length'"),
        ({"berths": [{}]}, r"berths\[0\].name is missing"),
        ({"berths": ["A"]}, r"berths\[0\] must be a table"),
        ({"tables": {"a": [1]}}, r"tables.a\[0\] must be text"),
    ],
)
def test_a_wrong_type_is_named_at_any_depth(settings, complaint):
    with pytest.raises(ConfigError, match=complaint):
        typed(**settings)
