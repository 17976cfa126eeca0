import subprocess
import sys

SCRIPT = """
import importlib, pkgutil
from concurrent.futures import ThreadPoolExecutor
from bokeh.document import Document
import ridge_explorer.ui as ui
from ridge_explorer.ui import shell

known = lambda: {model["name"] for model in Document().to_json(deferred=False)["defs"]}
with ThreadPoolExecutor(2) as pool:
    one, other = pool.map(lambda _: shell.set_up(), range(2))
assert one is other, "two first visits got a library each"
at_first = known()
for module in pkgutil.walk_packages(ui.__path__, "ridge_explorer.ui."):
    importlib.import_module(module.name)
later = [name for name in known() - at_first if not name.startswith("holoviews.")]
print(any("Player" in name for name in at_first), later)
"""


def test_the_first_visitors_share_a_library_and_learn_of_every_later_component():
    assert subprocess.check_output([sys.executable, "-c", SCRIPT], text=True) == "True []\n"
