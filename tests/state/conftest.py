import queue

import pytest

from ridge_explorer.state.keeping import Keeper
from ridge_explorer.state.visit import Visit


class Loop:
    """Stands in for the server: it runs what jobs schedule, on the test's thread."""

    def __init__(self):
        self.calls, self.now = queue.Queue(), 0.0
        self.keeper, self.visits = Keeper(lambda: self.now), []

    def visit(self, browser="one", **query):
        self.visits.append(Visit(self.keeper, browser, query, self.calls.put))
        return self.visits[-1]

    def until(self, condition):
        while not condition():
            self.calls.get(timeout=60)()

    def settle(self):
        self.until(
            lambda: self.calls.empty() and not any(v.session.jobs.active for v in self.visits)
        )


@pytest.fixture
def loop():
    yield (loop := Loop())
    for visit in loop.visits:
        visit.close()
