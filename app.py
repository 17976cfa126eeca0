"""Start with `panel serve app.py --address 127.0.0.1`."""

from ridge_explorer.ui.shell import create_app

create_app().servable()
