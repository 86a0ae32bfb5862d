"""How many of Harvest's posts are kept, signed and dated, and F1 on the corpora's forum pages."""

from __future__ import annotations

import argparse
import html
import json
import re
from collections import Counter
from pathlib import Path
from statistics import fmean

from benchmarks import corpora
from benchmarks.corpora import Sample
from benchmarks.corpora.scores import letters
from benchmarks.folds import FOLD_MODELS, FOLDS, fold_model, fold_of
from pagewell import Fetch, FetchError

#: A post is signed or dated by what stands in so many letters and digits before its opening.
_REACH = 160
_OPENING = 30
# Some pages hold their posts in `noscript`, where a parser would find no links.
_LINK = re.compile(r"""<a\s[^>]*?href=["']([^"']*)[^>]*>(.*?)</a>""", re.DOTALL | re.IGNORECASE)


def count_posts(sample: Sample, text: str) -> Counter[str]:
    """Count a thread's posts, and those that the text keeps, signs and dates."""
    total = len(sample.parts)
    counts = Counter(posts=total, kept=total - len(corpora.lost_parts(sample, text)))
    flat, position = letters(text), 0
    links = _LINK.findall(sample.read().decode())
    for post in json.loads(sample.path.read_bytes())["gold_standard_annotation"]:
        opening = letters(post["post_text"]["surface_form"])[:_OPENING]
        if (at := flat.find(opening, position)) < 0:
            at = flat.find(opening)
        before = flat[max(0, at - _REACH) : max(0, at)]
        position = max(position, at + 1)
        user, date = (post.get(key, {}).get("surface_form") for key in ("user", "datetime"))
        for name, labels in (("signed", _names(user, links)), ("dated", [date])):
            written = [letters(each) for each in labels if each and letters(each)]
            counts[f"can be {name}"] += bool(written)
            counts[name] += any(each in before for each in written)
    return counts


def _names(user: str | None, links: list[tuple[str, str]]) -> list[str | None]:
    """Most labels give the address of the writer's profile, so the links to it give the name."""
    address = html.unescape(user or "").lstrip("./")
    is_address = re.search("[/?]", user or "")
    named = (text for href, text in links if is_address and html.unescape(href).endswith(address))
    return [user, *(html.unescape(re.sub("<[^>]*>", "", text)) for text in named)]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.posts", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds the corpora")
    parser.add_argument("--folds", type=Path, default=FOLD_MODELS, help="the fold models' folder")
    parser.add_argument("--without", action="store_true", help="disable the plugin `posts`")
    arguments = parser.parse_args()
    if not fold_model(arguments.folds, 0).exists():
        parser.error(f"no models in {arguments.folds}: run python -m benchmarks.training first")
    models = ({"learned": {"model": str(fold_model(arguments.folds, n))}} for n in range(FOLDS))
    disable = ["posts"] if arguments.without else []
    fetchers = [Fetch(config={"plugins": each, "disable": disable}) for each in models]

    count: Counter[str] = Counter()
    for corpus in ("wcxb", "magic-html", "harvest"):
        scores = []
        for sample in corpora.load(arguments.corpora, corpus):
            if sample.page_type == "forum":
                text = _text_of(sample, fetchers[fold_of(sample)])
                scores.append(corpora.score(sample, text).f1)
                count.update(count_posts(sample, text) if corpus == "harvest" else ())
        print(f"{corpus}: F1 {fmean(scores):.3f} on {len(scores)} forum pages")
    shares = (f"{count[n] / count[f'can be {n}']:.1%} {n}" for n in ("signed", "dated"))
    kept = f"{count['kept'] / count['posts']:.1%} kept"
    print(f"harvest: of {count['posts']} posts, {kept}, {', '.join(shares)}")


def _text_of(sample: Sample, fetcher: Fetch) -> str:
    try:
        page = sample.read(), sample.url, sample.content_type
        return fetcher.extract_content(*page, format="text")["content"]
    except FetchError:
        return ""


if __name__ == "__main__":
    main()
