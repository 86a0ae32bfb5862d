"""`pagewell plugins`"""

from __future__ import annotations

import json

import attrs
import click

from pagewell import Fetch, PluginInfo, strip_controls
from pagewell.cli.options import option

_STAGES = {
    "lookup_result": "Result stores",
    "check_url": "URL checks",
    "fetch": "Fetchers",
    "edit_dom": "Page editors",
    "describe": "Metadata",
    "extract": "Extractors",
    "render": "Renderers",
    "classify_quality": "Quality classifiers",
    "edit_result": "Result editors",
    "register_commands": "Commands",
}


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print the list as JSON.")
@option("config", "plugin_files")
def plugins(as_json: bool, config: str | None, plugin_files: tuple[str, ...]) -> None:
    """List the plugins in the order they run, and why any is inactive."""
    infos = Fetch(config=config, plugins=plugin_files).plugins
    if as_json:
        click.echo(json.dumps([attrs.asdict(info) for info in infos], indent=2))
        return
    groups = {title: _in_order(infos, hook) for hook, title in _STAGES.items()}
    groups["Others"] = [info for info in infos if not _STAGES.keys() & info.hooks]
    width = max((len(info.name) for info in infos), default=0)
    for title, members in groups.items():
        if members:
            click.echo(title)
        for info in members:
            click.echo(_row(info, width))


def _in_order(infos: list[PluginInfo], hook: str) -> list[PluginInfo]:
    return sorted((i for i in infos if hook in i.hooks), key=lambda info: info.place_in(hook))


def _row(info: PluginInfo, width: int) -> str:
    priority = "-" if info.priority is None else f"{info.priority:g}"
    origin = "" if info.distribution in (None, "pagewell") else f" (from {info.distribution})"
    reason = "".join(f": {note}" for note in (info.reason, *info.warnings) if note)
    return strip_controls(f"  {priority:>5}  {info.name:<{width}}  {info.state}{origin}{reason}")
