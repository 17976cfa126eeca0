"""`studies`: what the app has stored on this machine, whoever it belongs to."""

import argparse
import sys
from datetime import datetime

from ridge_explorer.data.writing import csv_text
from ridge_explorer.store.database import Store


def run(_: argparse.Namespace) -> None:
    rows = (
        [
            *(entry.id, entry.title, entry.owner, entry.n_runs),
            datetime.fromtimestamp(entry.modified).isoformat(timespec="seconds"),
            "yes" if entry.token else "no",
        ]
        for entry in Store().entries()
    )
    sys.stdout.write(csv_text(["id", "title", "owner", "runs", "changed", "shared"], rows))
