"""Labels, gradients and scores: what the published figures rest on."""

from pathlib import Path

import attrs
import numpy as np
import pytest
import turbohtml

from benchmarks import corpora
from benchmarks.corpora import Sample, Score
from benchmarks.folds import fold_of
from benchmarks.training import labels
from benchmarks.training.confidence import fit_confidence, trials
from benchmarks.training.examples import COMPOSED, examples_of
from benchmarks.training.fitting import Recipe, fit
from benchmarks.training.gradients import transpose
from pagewell_plugins.extract.learned.model import Model, confidence_inputs
from pagewell_plugins.extract.learned.network import relations_of
from pagewell_plugins.extract.learned.selection import choose_blocks

PAGES = sorted(Path(__file__).with_name("pages").glob("*.html"))


def sample_of(path, corpus="wcxb"):
    marked = turbohtml.parse(path.read_text("utf-8")).select("[data-expected]")
    text = "\n".join(element.text for element in marked)
    return Sample(corpus=corpus, name=path.stem, path=path, url=None, site=path.stem, text=text)


@pytest.fixture(scope="module")
def examples():
    return [example for path in PAGES for example in examples_of(sample_of(path), seed=0)]


def test_a_word_of_the_label_is_spent_on_the_block_where_it_belongs():
    texts = ["Prices", *["Menu"] * 20, "We tune pianos at home.", "Prices", "Ask us for a quote."]

    targets = labels.from_text(texts, "We tune pianos at home. Prices. Ask us for a quote.")

    assert targets.tolist() == [0] * 21 + [1, 1, 1]


def test_snippets_label_only_the_blocks_that_hold_them():
    sample = attrs.evolve(sample_of(PAGES[0]), wanted=["tune pianos"], unwanted=["Imprint"])

    targets = labels.from_snippets(["Home", "We tune pianos.", "Imprint"], sample)

    np.testing.assert_array_equal(targets, [np.nan, 1, 0])


def test_gradients_go_back_along_the_true_transpose_of_each_relation(examples):
    page = examples[0].page.features
    values, slopes = np.random.default_rng(0).random((2, len(page.parent), 4), np.float32)

    for name, relation in relations_of(page).items():
        back = transpose(relation, len(values))(slopes)
        assert np.vdot(relation(values), slopes) == pytest.approx(np.vdot(values, back), 1e-3), name


def test_training_learns_its_pages_and_repeats_itself(examples):
    recipe = Recipe(networks=1, min_sites=(1, 1), epochs=40, batch=2)

    arrays = fit(examples, recipe, seed=1)
    again = fit(examples, recipe, seed=1)
    tried = trials(Model(arrays), examples)
    model = Model(arrays | fit_confidence(tried, seed=1))

    assert all(np.array_equal(arrays[name], again[name]) for name in arrays)
    assert np.median([trial.f1 for trial in tried]) > 0.95
    page = examples[0].page
    prediction = model.predict(page.features)
    assert (
        model.confidence(confidence_inputs(page, prediction, choose_blocks(page, prediction))) > 0.8
    )


def test_scores_follow_each_corpus():
    sample = attrs.evolve(sample_of(PAGES[0]), text="one two three four five")
    shingled = attrs.evolve(sample, corpus="readability")
    snippets = attrs.evolve(sample, text=None, wanted=["a  b", "c"], unwanted=["d", "e"])

    assert corpora.score(sample, "Retries\nOne, two six") == Score(2, 1, 3)
    assert corpora.score(shingled, "one two three four six") == Score(1, 1, 1)
    assert corpora.score(snippets, "a\nb d") == Score(1, 1, 1)


def test_documentation_is_whole_only_with_every_block(tmp_path):
    folder = tmp_path / "documentation" / "mkdocs-doc"
    folder.mkdir(parents=True)
    prose = "Each gauge reports the level of the water. " * 5
    (folder / "a.html").write_text(
        f"<nav>Home and away</nav><div role=main><p>{prose}<dt>read(<b>port</b>)<dd>OK</div>"
    )

    (sample,) = corpora.load(tmp_path, "documentation")

    assert corpora.lost_parts(sample, f"{prose}\nread (port)") == []
    assert corpora.lost_parts(sample, prose) == ["read(port)"]
    assert corpora.score(sample, f"Home and away\n{prose}")[1:] == (11, 8)
    assert examples_of(sample, seed=0)[0].targets.tolist() == [0, 1, 1, 1]


def test_posts_prices_and_chinese_words_are_counted():
    sample = attrs.evolve(
        sample_of(PAGES[0], "harvest"),
        text="谢谢分享 Try a longer line",
        parts=["谢谢分享", "Try a longer line"],
        prices=["1299.5"],
    )

    assert corpora.score(sample, "谢谢 line") == Score(3, 0, 5)
    assert corpora.lost_parts(sample, "谢谢分享 line longer a try") == ["Try a longer line"]
    assert corpora.has_price(sample, "Now 1 299,50 €")
    assert not corpora.has_price(sample, "Now 1 299 €")


def test_a_composed_page_has_content_and_furniture(examples):
    composed = [each for each in examples if each.sample.corpus == COMPOSED]

    assert composed
    assert all(each.targets.any() for each in composed)
    assert not all(each.targets.all() for each in composed)


def test_the_hosts_of_a_site_share_a_fold():
    urls = [
        "https://www.shop.example/a",
        "https://help.shop.example/",
        "https://shop.co.uk/",
        "https://web.archive.org/web/2016/http://shop.example/",
    ]
    samples = [attrs.evolve(sample_of(PAGES[0]), site=corpora.site_of(url)) for url in urls]

    assert {sample.site for sample in samples} == {"shop"}
    assert len(set(map(fold_of, samples))) == 1
