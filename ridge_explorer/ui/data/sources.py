"""The toolbar that brings data in: uploads, demos and built-in models."""

from functools import partial

import panel as pn
import panel_material_ui as mui

from ridge_explorer import limits
from ridge_explorer.data.domain import DESIGNS
from ridge_explorer.data.reading import sheet_names
from ridge_explorer.models.catalogue import MODELS
from ridge_explorer.state.session import Session
from ridge_explorer.study import sources
from ridge_explorer.study.file import from_bytes, is_study
from ridge_explorer.ui.number_field import NumberField
from ridge_explorer.ui.parts import SHRINKS, toolbar
from ridge_explorer.ui.wiring import SMALL, Control, button, follow, upload_button


class SourceControls:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._files: list[sources.File] = []
        self._sheet = Control(
            mui.Select(label="Sheet", width=150, visible=False, **SMALL), self._read
        )
        demos = {title: name for name, title in sources.DEMOS.items()}
        self._demo = Control(
            mui.Select(label="Demo", options=demos, width=180, **SMALL),
            lambda name: session.open(partial(sources.demo, name)),
        )
        undo, redo = button("Undo", session.undo), button("Redo", session.redo)
        sampler = _sampler(session)
        self.layout = pn.Column(
            toolbar(
                upload_button("Upload tables", self._upload, variant="contained"),
                self._sheet.widget,
                upload_button("Join more columns", partial(self._extend, join=True)),
                upload_button("Upload bounds", partial(self._extend, join=False)),
                self._demo.widget,
                button("Sample a model", lambda: setattr(sampler, "visible", not sampler.visible)),
                undo,
                redo,
            ),
            sampler,
            sizing_mode="stretch_width",
            styles=SHRINKS,
        )

        def show() -> None:
            built_in = session.study.dataset.demo
            name = built_in if built_in in sources.DEMOS else ""
            self._demo.show(name, options=demos if name else demos | {"Your data": ""})
            undo.disabled, redo.disabled = not session.can_undo, not session.can_redo

        follow(session, "data", show, "study", "draft", "can_undo", "can_redo")

    def _upload(self, files: list[sources.File]) -> None:
        self._files = []
        self._sheet.widget.visible = False
        if is_study(*files[0]):
            self._session.open(partial(from_bytes, files[0][1]))
            return

        def offer(sheets: list[str]) -> None:
            self._files = files if len(sheets) > 1 else []
            self._sheet.show(
                None,
                options={"Automatic": None} | {f"{s} ": s for s in sheets},
                visible=len(sheets) > 1,
            )

        self._session.open(partial(sources.from_files, files))
        self._session.jobs.run(
            "Listing the sheets",
            lambda: max((sheet_names(*file) for file in files), key=len),
            offer,
        )

    def _read(self, sheet: str | None) -> None:
        self._session.open(partial(sources.from_files, self._files, sheet=sheet))

    def _extend(self, files: list[sources.File], join: bool) -> None:
        session = self._session
        dataset = session.draft or session.study.dataset
        work = partial(sources.joined if join else sources.bounded, dataset, files)
        session.jobs.run("Reading the file", work, session.change_dataset)


def _sampler(session: Session) -> pn.Row:
    titles = {model.title: name for name, model in MODELS.items()}
    model = mui.Select(label="Model", options=titles, width=330, **SMALL)
    runs, seed = NumberField("Runs", 500, 1, limits.ROWS), NumberField("Seed", 0, 0, limits.SEED)
    design = mui.Select(label="Design", options=list(DESIGNS), value="latin", width=120, **SMALL)

    def sample() -> None:
        choices = model.value, runs.value, seed.value, design.value
        session.open(partial(sources.from_model, *choices, session.executor))

    layout = toolbar(model, runs, seed, design, button("Sample", sample, variant="contained"))
    layout.visible = False
    return layout
