"""Reads each corpus from its upstream layout."""

from __future__ import annotations

import gzip
import html
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import turbohtml

from benchmarks.corpora.sample import UTF8_HTML, Sample, block_texts, site_of
from benchmarks.corpora.scores import cjk_words

_LOGIN_ADDRESS = re.compile(r"log[-_]?[io]n|sign[-_]?[io]n|auth", re.IGNORECASE)


def wcxb(folder: Path) -> Iterator[Sample]:
    # Upstream repeats some test pages in its dev split, so every test site is left out.
    held_out = {_host(record) for record in _records(folder / "test")}
    for record in _records(folder / "dev"):
        if _host(record) in held_out:
            continue
        truth, kind = record["ground_truth"], record["_internal"]["page_type"]
        kind = kind["primary"] if isinstance(kind, dict) else kind
        yield Sample(
            corpus="wcxb",
            name=record["name"],
            path=folder / "dev" / "html" / f"{record['name']}.html.gz",
            url=record["url"] or None,
            site=site_of(record["url"] or record["name"]),
            page_type="collection" if kind == "category" else kind,
            text=truth.get("main_content") or "",
            wanted=truth["with"] or (),
            unwanted=truth["without"] or (),
            title=truth["title"],
            author=truth["author"],
            date=truth["publish_date"],
        )


def _records(split: Path) -> Iterable[dict[str, Any]]:
    for path in sorted(split.glob("ground-truth/*.json")):
        yield {**json.loads(path.read_bytes()), "name": path.stem}


def _host(record: dict[str, Any]) -> str:
    return (urlsplit(record["url"] or "").hostname or record["name"]).removeprefix("www.")


def trafilatura(folder: Path) -> Iterator[Sample]:
    tests = folder / "tests"
    for key, record in json.loads((tests / "evaldata.json").read_bytes()).items():
        path = tests / "eval" / record["file"]
        url = key if key.startswith("http") else None
        yield Sample(
            corpus="trafilatura",
            name=record["file"],
            path=path if path.exists() else tests / "cache" / record["file"],
            url=url,
            site=site_of(url) if url else record["file"].removeprefix("blog.").split(".")[0],
            wanted=record["with"],
            unwanted=record["without"],
            title=record.get("title"),
            author=record.get("author"),
            date=record.get("date"),
        )


def readability(folder: Path) -> Iterator[Sample]:
    for path in sorted(folder.glob("test/test-pages/*/source.html")):
        expected = turbohtml.parse(path.with_name("expected.html").read_text(encoding="utf-8"))
        yield Sample(
            corpus="readability",
            name=path.parent.name,
            path=path,
            url=None,
            site=path.parent.name.split("-")[0],
            content_type=UTF8_HTML,
            text="\n".join(block_texts(expected.select("html")[0])),
        )


def magic_html(folder: Path) -> Iterator[Sample]:
    for page_type in ("article", "forum"):
        data = folder / "benchmark" / "data" / page_type
        for name, record in json.loads((data / "base.json").read_bytes()).items():
            yield Sample(
                corpus="magic-html",
                name=name,
                path=data / "htmls" / f"{name}.html",
                url=record["url"],
                site=site_of(record["url"]),
                page_type=page_type,
                content_type=UTF8_HTML,
                text=record["content"],
            )


def harvest(folder: Path) -> Iterator[Sample]:
    for path in sorted(folder.glob("corpus/goldDocuments/*.json")):
        record = json.loads(path.read_bytes())
        posts = [post["post_text"]["surface_form"] for post in record["gold_standard_annotation"]]
        yield Sample(
            corpus="harvest",
            name=path.stem,
            path=path,
            url=record["url"],
            site=site_of(record["url"]),
            page_type="forum",
            content_type=UTF8_HTML,
            text="\n".join(posts),
            parts=posts,
        )


def fundus(folder: Path) -> Iterator[Sample]:
    for index in sorted(folder.glob("tests/resources/parser/test_data/*/meta.info")):
        for name, record in json.loads(index.read_bytes()).items():
            path = index.with_name(name)
            labels = index.with_name(f"{name.rsplit('_', 3)[0]}.json")
            if not (path.exists() and labels.exists()):
                continue
            versions = [each for each in json.loads(labels.read_bytes()).values() if "body" in each]
            truth = _version_of(path, versions)
            yield Sample(
                corpus="fundus",
                name=name.removesuffix(".html.gz"),
                path=path,
                url=record["url"],
                site=site_of(record["url"]),
                content_type=UTF8_HTML,
                text=_body_text(truth),
                title=truth.get("title"),
                author=truth.get("authors"),
                date=(truth.get("publishing_date") or "")[:10] or None,
            )


def _version_of(path: Path, versions: list[dict[str, Any]]) -> dict[str, Any]:
    """A publisher has one label for each of its layouts. Take the one whose words the page has."""
    if len(versions) == 1:
        return versions[0]
    page = set(
        cjk_words(html.unescape(gzip.decompress(path.read_bytes()).decode(errors="replace")))
    )

    def share_held(version: dict[str, Any]) -> float:
        label = set(cjk_words(_body_text(version)))
        return len(label & page) / max(len(label), 1)

    return max(versions, key=share_held)


def _body_text(version: dict[str, Any]) -> str:
    body = version["body"]
    sections = (section["headline"] + section["paragraphs"] for section in body["sections"])
    return "\n".join(text for texts in (body["summary"], *sections) for text in texts)


def products(folder: Path) -> Iterator[Sample]:
    for name, record in json.loads((folder / "dataset" / "ground-truth.json").read_bytes()).items():
        if (path := folder / "dataset" / "html" / f"{name}.html.gz").exists():
            yield Sample(
                corpus="products",
                name=name,
                path=path,
                url=record["url"],
                site=site_of(record["url"]),
                page_type="product",
                content_type=UTF8_HTML,
                prices=record.get("price", ()),
            )


def formasaurus(folder: Path) -> Iterator[Sample]:
    data = folder / "formasaurus" / "data"
    for name, record in json.loads((data / "index.json").read_bytes()).items():
        if "l" in record["forms"] and _LOGIN_ADDRESS.search(record["url"]):
            yield Sample(
                corpus="formasaurus",
                name=Path(name).stem,
                path=data / name,
                url=record["url"],
                site=site_of(record["url"]),
                page_type="login",
                content_type=UTF8_HTML,
            )


def sites(folder: Path) -> Iterator[Sample]:
    for record in json.loads((folder / "manifest.json").read_bytes()):
        yield Sample(
            corpus="sites",
            name=record["file"],
            path=folder / record["file"],
            url=record["url"],
            site=site_of(record["url"]),
            content_type=UTF8_HTML,
            wanted=record["must"],
            unwanted=record["must_not"],
        )


def defuddle(folder: Path) -> Iterator[Sample]:
    for path in sorted(folder.glob("tests/fixtures/*.html")):
        yield Sample(
            corpus="defuddle",
            name=path.stem,
            path=path,
            url=None,
            site=path.stem,
            content_type=UTF8_HTML,
        )
