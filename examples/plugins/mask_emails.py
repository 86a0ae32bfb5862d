"""A post-processor: masks e-mail addresses, before a result is returned or stored.

A call chooses its own mask with `extra={"mask_emails": {"mask": "[removed]"}}`.
"""

import re

from pagewell import FetchResult, Options, hookimpl

ADDRESS = re.compile(r"[\w.+\\-]{1,64}@[\w-]+(?:\.[\w-]+)+")


@hookimpl
def edit_result(result: FetchResult, options: Options) -> None:
    mask = options.extra.get("mask_emails", {}).get("mask", "(address)")
    result["content"], count = ADDRESS.subn(lambda _: mask, result["content"])
    result["metadata"]["masked_emails"] = count
