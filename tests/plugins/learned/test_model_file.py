"""A model is a file of plain arrays, and a user can name another."""

import numpy as np
import pytest

from pagewell import ConfigError, Fetch
from pagewell_plugins.learned import BUNDLED_MODEL

ARTICLE = (
    "<h1>Tides</h1>" + "<p>The tide leaves the flats twice a day, and birds follow it.</p>" * 3
)


def with_model(path):
    return Fetch(config={"plugins": {"learned": {"model": str(path)}}})


def test_the_model_is_small_and_holds_only_numbers():
    assert BUNDLED_MODEL.stat().st_size < 3_000_000
    with np.load(BUNDLED_MODEL, allow_pickle=False) as arrays:
        assert {array.dtype.kind for array in arrays.values()} == {"f", "i"}


def test_another_model_can_be_named(tmp_path):
    with np.load(BUNDLED_MODEL) as arrays:
        np.savez(tmp_path / "gloomy.npz", **{**arrays, "judge/output_bias": np.array(-50.0)})

    result = with_model(tmp_path / "gloomy.npz").extract_content(ARTICLE)

    assert result["metadata"]["confidence"] == 0


def test_a_missing_model_is_an_error_of_configuration(tmp_path):
    with pytest.raises(ConfigError, match="no model file"):
        with_model(tmp_path / "absent.npz")


def test_a_model_of_another_version_is_refused_and_the_chain_goes_on(tmp_path):
    np.savez(tmp_path / "old.npz", format=0)

    result = with_model(tmp_path / "old.npz").extract_content(ARTICLE)

    assert result["strategy"] != "learned"
    assert any(
        "train it again" in (step["reason"] or "") for step in result["metadata"]["attempts"]
    )
