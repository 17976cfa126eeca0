"""The app's tabs and server without a browser."""

import queue

from ridge_explorer.state import opening
from ridge_explorer.state.address import address_of, open_address
from ridge_explorer.state.library import Library
from ridge_explorer.state.session import Session
from ridge_explorer.store.database import Store
from tests.samples import csv_file


class Server:
    """Runs what jobs schedule, on the test's thread."""

    def __init__(self):
        self.calls, self.library, self.sessions = queue.Queue(), Library(Store()), []

    def open(self, owner="me", default=None, **query):
        session = Session(self.library, owner, self.calls.put)
        self.sessions.append(session)
        open_address(session, query, default)
        self.until(lambda: session.study)
        return session

    def showing(self, study, **query):
        """A tab on a study that the server was started on."""
        return self.open(default=study.prepared(), **query)

    def upload(self, frame, name="runs.csv", session=None):
        session = session or self.open(data="planted")
        opening.upload(session, [csv_file(frame, name)])
        self.settle()
        return session

    def reload(self, session):
        query = address_of(session)
        session.close()
        self.sessions.remove(session)
        return self.open(session.owner, **query)

    def restart(self, session):
        """The same address, on a server that has nothing but the disk."""
        self.close()
        self.calls, self.library, self.sessions = queue.Queue(), Library(Store()), []
        return self.open(session.owner, **address_of(session))

    def until(self, condition):
        while not condition():
            self.calls.get(timeout=60)()

    def settle(self):
        self.until(lambda: self.calls.empty() and not any(s.jobs.active for s in self.sessions))

    def close(self):
        for session in self.sessions:
            session.close()
        self.library.flush()
