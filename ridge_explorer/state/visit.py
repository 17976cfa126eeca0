"""One browser tab: how its URL becomes a session, what is kept of it, and who follows whom."""

from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import replace

import param

from ridge_explorer import limits
from ridge_explorer.errors import InputError
from ridge_explorer.state.jobs import Schedule
from ridge_explorer.state.keeping import Keeper, Kept, Presentation, new_token, snapshot
from ridge_explorer.state.session import PAGES, PRESENTED, Session
from ridge_explorer.study.sources import DEFAULT_DEMO, demo
from ridge_explorer.study.study import Record


class Visit(param.Parameterized):
    query = param.Dict(default={}, doc="What the URL should say.")
    sharing = param.Parameter(doc="The `Presentation` that this tab gives, if any.")

    def __init__(
        self,
        keeper: Keeper,
        browser: str,
        query: Mapping[str, str],
        schedule: Schedule,
        opening: Record | None = None,
        executor: Executor | None = None,
    ) -> None:
        """`opening` is what the server was started on, shown unless the URL names a demo."""
        super().__init__()
        self._keeper, self._browser, self._tab = keeper, browser, new_token()[:8]
        self._kept: Kept | None = None
        self._followed: Presentation | None = None
        self._opening = opening or Record(demo(DEFAULT_DEMO))
        self.session = Session(self._opening, schedule, executor)
        if "follow" in query:
            self._follow(query["follow"])
        elif kept := keeper.find(browser, query.get("tab", "")):
            self.session.param.update(**kept.latest)
            self.sharing, kept.presentation = kept.presentation, None
        else:
            self._read(query)
        self.session.param.watch(self._changed, [*PRESENTED, "following"])
        self._changed()

    def share(self) -> None:
        self.sharing = self.sharing or Presentation(snapshot(self.session))
        self._changed()

    def stop_sharing(self) -> None:
        if self.sharing:
            self.sharing.end()
        self.sharing = None

    def take_copy(self) -> None:
        """Stop following, and keep what is on show as one's own."""
        self._unfollow()
        self.session.following = False

    def close(self) -> None:
        self._unfollow()
        self.session.jobs.close()
        if self._kept:
            self._keeper.leave(self._kept)

    def _read(self, query: Mapping[str, str]) -> None:
        session = self.session
        if "tab" in query:
            session.tell(
                "That study is not kept here: it belongs to another browser, the server was "
                f"restarted, or its tab was closed over {limits.KEPT_HOURS} hours ago."
            )
        try:
            if "data" in query:
                self._opening = Record(demo(query["data"]))
                session.param.update(**vars(self._opening))
            if "output" in query and "tab" not in query:
                study = session.study.changed(output=query["output"])
                if len(study.analysis().runs.rows):
                    session.study = study
            if query.get("page", PAGES[0]) not in PAGES:
                raise InputError(f"The page must be one of {', '.join(PAGES)}.")
            session.param.update(page=query.get("page", PAGES[0]), lesson=query.get("lesson", ""))
        except InputError as error:
            session.tell(str(error))
        for key, name in (("n", "dimension"), ("degree", "degree")):
            if text := query.get(key, "")[:12]:
                session.look(**{name: int(text) if text.isdecimal() else text})

    def _changed(self, *_: object) -> None:
        session, latest = self.session, snapshot(self.session)
        if self._followed:
            self.query = {"follow": self._followed.token}
            return
        if self._kept:
            self._kept.latest = latest
        elif self.sharing or not self._told_by_url():
            self._kept = Kept(latest)
            self._keeper.keep(self._browser, self._tab, self._kept)
        if self._kept and self.sharing:
            self._kept.presentation = self.sharing
            self.sharing.publish(latest)
        built_in = session.study.dataset.demo
        query = {
            "data": built_in,
            "output": built_in and session.study.settings.output,
            "page": session.page,
            "lesson": session.page == "learn" and session.lesson,
            "n": session.view.dimension,
            "degree": session.view.degree,
            "tab": self._kept and self._tab,
        }
        self.query = {key: str(value) for key, value in query.items() if value}

    def _told_by_url(self) -> bool:
        """Whether a reload would restore everything from the URL alone."""
        session, opening = self.session, self._opening
        view = replace(session.view, dimension=opening.view.dimension, degree=opening.view.degree)
        settings = session.study.settings
        if session.study.dataset.demo:
            settings = replace(settings, output=opening.study.settings.output)
        now = session.study.dataset, settings, view, session.pinned, session.notes, session.aims
        study, *others = vars(opening).values()
        then = study.dataset, study.settings, *others
        return now == then and not (session.selection or session.designs or session.what_if)

    def _follow(self, token: str) -> None:
        self._followed = self._keeper.presentation(token)
        if self._followed is None:
            self.session.tell("That shared link is not live. Ask the presenter for a new one.")
            return
        self.session.following, self._awaited = True, False
        self._followed.followers.append(self._notify)
        self._mirror()

    def _notify(self) -> None:
        if not self._awaited:
            self._awaited = True
            self.session.schedule(self._mirror)

    def _mirror(self) -> None:
        self._awaited = False
        if not self._followed:
            return
        if self._followed.ended:
            self.take_copy()
            self.session.tell("The presenter has stopped sharing. This copy is now your own.")
            return
        now = snapshot(self.session)
        latest = self._followed.latest.items()
        self.session.param.update({name: value for name, value in latest if value is not now[name]})

    def _unfollow(self) -> None:
        if self._followed:
            self._followed.followers.remove(self._notify)
        self._followed = None
