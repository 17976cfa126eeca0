"""The toolbar that brings data in: uploads, demos and built-in models."""

from functools import partial

import panel as pn
import panel_material_ui as mui

from ridge_explorer import limits
from ridge_explorer.data.domain import DESIGNS
from ridge_explorer.data.reading import sheet_names
from ridge_explorer.models.catalogue import MODELS
from ridge_explorer.state import opening
from ridge_explorer.state.session import Session
from ridge_explorer.study import sources
from ridge_explorer.study.disk import File
from ridge_explorer.study.saving.file import is_study
from ridge_explorer.ui.number_field import NumberField
from ridge_explorer.ui.parts import SHRINKS, Text, toolbar
from ridge_explorer.ui.wiring import SMALL, Control, button, follow, upload_button


class SourceControls:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._files: list[File] = []
        self._sheet = Control(
            mui.Select(label="Sheet or arrays", width=150, visible=False, **SMALL), self._read
        )
        demos = {title: name for name, title in sources.DEMOS.items()}
        self._demo = Control(
            mui.Select(label="Demo", options=demos, width=180, **SMALL),
            partial(opening.open_demo, session),
        )
        undo, redo = button("Undo", session.undo), button("Redo", session.redo)
        sampler, last_edit = _sampler(session), Text(sizing_mode="fixed", width=170, margin=(0, 4))
        self._sheets = session.result("Listing the sheets")
        self._sheets.watch(self._offer_sheets)
        self.layout = pn.Column(
            toolbar(
                upload_button("Upload tables", self._upload, variant="contained"),
                self._sheet.widget,
                upload_button("Add runs", partial(opening.add_runs, session)),
                upload_button("Join more columns", partial(opening.join_files, session)),
                upload_button("Upload bounds", partial(opening.upload_bounds, session)),
                self._demo.widget,
                button("Sample a model", lambda: setattr(sampler, "visible", not sampler.visible)),
                undo,
                redo,
                last_edit.pane,
            ),
            sampler,
            sizing_mode="stretch_width",
            styles=SHRINKS,
        )

        def show() -> None:
            history, built_in = session.history, session.study.dataset.demo
            name = built_in if built_in in sources.DEMOS and not session.stored else ""
            self._demo.show(name, options=demos if name else demos | {"Your study": ""})
            undo.disabled, redo.disabled = (
                session.following or not history.neighbour(step) for step in (-1, 1)
            )
            last_edit.say("" if undo.disabled else f"Last edit: {history.current.label}")

        follow(session, "data", show, "study", "stored", "refused")

    def _upload(self, files: list[File]) -> None:
        def sheets() -> list[str]:
            return max(
                (sheet_names(*file) for file in files if not is_study(*file)), key=len, default=[]
            )

        self._files = files
        opening.upload(self._session, files)
        self._sheets.ask(object(), sheets, cached=False)

    def _offer_sheets(self) -> None:
        sheets = self._sheets.value or []
        options = {"Automatic": None} | {f"{sheet} ": sheet for sheet in sheets}
        self._sheet.show(None, options=options, visible=len(sheets) > 1)
        if len(sheets) < 2 and self._sheets.status != "waiting":
            self._files = []

    def _read(self, sheet: str | None) -> None:
        opening.upload(self._session, self._files, sheet)


def _sampler(session: Session) -> pn.Row:
    titles = {model.title: name for name, model in MODELS.items()}
    model = mui.Select(label="Model", options=titles, width=330, **SMALL)
    runs, seed = NumberField("Runs", 500, 1, limits.ROWS), NumberField("Seed", 0, 0, limits.SEED)
    design = mui.Select(label="Design", options=list(DESIGNS), value="latin", width=120, **SMALL)

    def sample() -> None:
        choices = model.value, runs.value, seed.value, design.value
        make = partial(sources.from_model, *choices, session.executor)
        opening.load(session, lambda: opening.begin(session, make()))

    layout = toolbar(model, runs, seed, design, button("Sample", sample, variant="contained"))
    layout.visible = False
    return layout
