"""Many pages at once: politely, on every core or on a cluster, and resumably. Or a whole site.

Every `Fetch` loads the plugins in this package, so its public names are imported on first use.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pagewell.batch.api import *  # noqa: F403
else:

    def __getattr__(name):
        return getattr(importlib.import_module("pagewell.batch.api"), name)

    def __dir__():
        return [*globals(), *__getattr__("__all__")]
