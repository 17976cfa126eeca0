"""Every speed figure, as Markdown: `python -m tests.benchmarks.speed [SECTION...] [--seed N]`.

Run it on a quiet machine. `--seed` draws other synthetic tables.
"""

import argparse
import os

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")

from tests.benchmarks import (
    speed_browser,
    speed_class,
    speed_features,
    speed_library,
    speed_pages,
    speed_scale,
)

SECTIONS = {
    "fits": speed_library.fits,
    "bootstrap": speed_library.bootstrap,
    "figure4": speed_library.figure_4,
    "commands": speed_library.commands,
    "features": speed_features.features,
    "scale": speed_scale.scale,
    "growth": speed_scale.growth,
    "browser": speed_browser.browser,
    "first-picture": speed_browser.first_picture,
    "curves": speed_browser.curves,
    "pages": speed_pages.pages,
    "neighbours": speed_class.neighbours,
    "class": speed_class.classroom,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    print("| Work | Ours | Reference | Result |\n|---|---|---|---|")
    for name in args.sections or SECTIONS:
        for row in SECTIONS[name](args.seed):
            print("| " + " | ".join(row) + " |", flush=True)
