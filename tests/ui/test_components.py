import subprocess
import sys

SCRIPT = """
import importlib, pkgutil
from bokeh.document import Document
import ridge_explorer.ui as ui
from ridge_explorer.ui import shell

known = lambda: {model["name"] for model in Document().to_json(deferred=False)["defs"]}
shell.set_up()
at_first = known()
for module in pkgutil.walk_packages(ui.__path__, "ridge_explorer.ui."):
    importlib.import_module(module.name)
later = [name for name in known() - at_first if not name.startswith("holoviews.")]
print(any("Player" in name for name in at_first), later)
"""


def test_the_first_visitor_learns_of_every_component_that_a_later_page_uses():
    assert subprocess.check_output([sys.executable, "-c", SCRIPT], text=True) == "True []\n"
