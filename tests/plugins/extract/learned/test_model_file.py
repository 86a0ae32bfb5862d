"""A model is a file of plain arrays, and a user can name another."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from pagewell import ConfigError, Fetch, Page
from pagewell_plugins.extract.learned import BUNDLED_MODEL, Learned
from pagewell_plugins.extract.learned.measuring import measure
from pagewell_plugins.extract.learned.model import FORMAT, load_model

HERE = Path(__file__).parent
#: Each file in `models` is from a release's trainer and the files in `pages`. Never write it again.
RELEASED_MODEL = HERE / "models" / "format-1.npz"
ARTICLE = (
    "<h1>Tides</h1>" + "<p>The tide leaves the flats twice a day, and birds follow it.</p>" * 3
)


def with_model(path):
    return Fetch(config={"plugins": {"learned": {"model": str(path)}}})


def write_doubting_model(path):
    with np.load(BUNDLED_MODEL) as arrays:
        np.savez(path, **{**arrays, "judge/output_bias": np.array(-50.0)})


def test_the_model_is_small_and_holds_only_numbers():
    assert BUNDLED_MODEL.stat().st_size < 3_000_000
    with np.load(BUNDLED_MODEL, allow_pickle=False) as arrays:
        assert {array.dtype.kind for array in arrays.values()} == {"f", "i"}


def test_a_relative_path_outlasts_a_change_of_directory(tmp_path, monkeypatch):
    write_doubting_model(tmp_path / "mine.npz")
    monkeypatch.chdir(tmp_path)
    fetcher = with_model("mine.npz")
    monkeypatch.chdir(HERE)

    assert fetcher.extract_content(ARTICLE)["metadata"]["confidence"] == 0


def test_a_model_that_the_first_release_trained_still_works():
    result = with_model(RELEASED_MODEL).extract_content((HERE / "pages/news.html").read_bytes())

    assert (result["strategy"], result["quality"]) == ("learned", "high")
    assert result["metadata"]["page_type"] == "article"
    assert "The river ferry will carry passengers again" in result["content"]
    assert "The first boat leaves at half past six." in result["content"]
    assert "Lifeboat" not in result["content"]


@pytest.mark.parametrize(
    ("name", "chances"),
    [("format-1", [0.00002, 0, 0.937, 0, 0]), ("format-2", [0.988103, 0, 0.99887, 0.000056, 0])],
)
def test_a_model_of_an_earlier_release_gives_the_chances_that_it_gave(name, chances):
    html = """<h1>Tides</h1><nav><a href="/">Home</a></nav><p>The tide leaves the flats twice a
        day.</p><p>Share this story</p><footer>Copyright 2024</footer>"""

    model = load_model(RELEASED_MODEL.with_stem(name), "")

    prediction = model.predict(measure(Page(None, html)).features)
    np.testing.assert_allclose(prediction.chances, chances, atol=1e-5)


def test_the_version_and_the_results_follow_the_model_file(tmp_path):
    path = shutil.copy(BUNDLED_MODEL, tmp_path / "mine.npz")
    learned, fetcher = Learned(model=str(path)), with_model(path)
    assert learned.version == Learned().version
    assert fetcher.extract_content(ARTICLE)["metadata"]["confidence"] > 0

    write_doubting_model(path)

    assert learned.version != Learned().version
    assert fetcher.extract_content(ARTICLE)["metadata"]["confidence"] == 0


def test_a_model_that_is_deleted_later_fails_only_its_own_extractor(tmp_path):
    path = shutil.copy(BUNDLED_MODEL, tmp_path / "mine.npz")
    learned, fetcher = Learned(model=str(path)), with_model(path)

    path.unlink()

    assert learned.version != Learned().version
    assert "mine.npz" in str(fetcher.extract_content(ARTICLE)["metadata"]["attempts"])


def test_a_missing_model_is_an_error_of_configuration(tmp_path):
    with pytest.raises(ConfigError, match="no model file"):
        with_model(tmp_path / "absent.npz")


@pytest.mark.parametrize("version", [0, FORMAT + 1])
def test_a_model_of_another_version_is_refused_and_the_chain_goes_on(tmp_path, version):
    np.savez(tmp_path / "old.npz", format=version)

    result = with_model(tmp_path / "old.npz").extract_content(ARTICLE)

    assert result["strategy"] != "learned"
    assert any(
        "train it again" in (step["reason"] or "") for step in result["metadata"]["attempts"]
    )
