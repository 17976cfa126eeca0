"""Start this with `panel serve app.py --address 127.0.0.1`."""

from ridge_explorer.ui.shell import create_app

if __name__ == "__main__":
    raise SystemExit(__doc__)
create_app().servable()
