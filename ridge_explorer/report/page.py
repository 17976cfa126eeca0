"""A study as one HTML file that works offline and prints on A4 or Letter."""

from collections.abc import Iterator
from html import escape

from ridge_explorer.report import appendix
from ridge_explorer.report.decision import decide
from ridge_explorer.report.designs import design_inputs, designs
from ridge_explorer.report.first_page import first_page
from ridge_explorer.report.gallery import Gallery
from ridge_explorer.report.markup import STYLE, heading, paragraph
from ridge_explorer.report.omissions import omissions
from ridge_explorer.report.risk import risk, tolerance_effects
from ridge_explorer.report.scope import Scope
from ridge_explorer.study.study import Study


def report(study: Study) -> bytes:
    return "\n".join(filter(None, _parts(study))).encode(errors="replace")


def _parts(study: Study) -> Iterator[str]:
    scope = Scope(study)
    decision = decide(scope)
    gallery = Gallery(scope, decision)
    yield '<!DOCTYPE html><html lang="en"><meta charset="utf-8">'
    yield f'<title>{escape(study.title)}</title><link rel="icon" href="data:,">'
    yield f"<style>{STYLE}</style>"
    yield from first_page(scope, decision)
    yield heading("The evidence", 1, new_page=True)
    yield study.notes and heading("Notes from the review") + paragraph(study.notes)
    yield from risk(scope, decision)
    yield from tolerance_effects(scope, decision)
    yield from omissions(scope)
    yield from designs(scope, decision)
    yield from [heading("Plots"), *gallery.main] if gallery.main else ()
    yield from design_inputs(scope, decision)
    yield from appendix.methods(scope)
    yield from [heading("Technical plots"), *gallery.technical] if gallery.technical else ()
    yield from appendix.glossary()
    yield from gallery.scripts
