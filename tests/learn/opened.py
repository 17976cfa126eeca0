"""A lesson without a browser."""

import html
import re

import panel as pn

from ridge_explorer.ui.learn.page import LearnPage

CHANGED = {
    "ridge": {"function": "near", "angle": "127"},
    "counterexample": {"slope": "7", "frequency": "2.25", "means": "paper", "angle": "88"},
    "gradients": {"spectrum": "gap3", "runs": "50", "draw": "2", "k": "3"},
    "differences": {"step": "1e-05", "spectrum": "gap1", "runs": "14", "draw": "1", "k": "2"},
    "convergence": {"draws": "1", "draw": "3"},
    "starts": {"measure": "test", "gradients": "10", "random": "1"},
    "theorems": {"t": "55", "runs": "100"},
    "pde": {"length": "short", "run": "7", "sites": "4"},
    "laws": {"law": "pipe", "inputs": "log", "factor": "1.5"},
}
"""For each lesson, an address in which no control has its default."""


class Opened:
    def __init__(self, app, session):
        self.app, self.session, self.page = app, session, LearnPage(session)

    @property
    def lesson(self):
        return self.page.lessons[self.session.lesson]

    def set(self, **words):
        for name, word in words.items():
            setting = self.lesson.settings[name]
            setting.widget.value = setting.words[word]
        return self

    def html(self):
        self.app.settle()
        return " ".join(pane.object for pane in self.lesson.layout.select(pn.pane.HTML))

    def says(self):
        """All of its words, with a space for each tag."""
        return " ".join(html.unescape(re.sub("<[^>]*>", " ", self.html())).split())
