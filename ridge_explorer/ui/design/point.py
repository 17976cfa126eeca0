"""What is that point? The runs in a table linked with every plot."""

import numpy as np
import panel as pn

from ridge_explorer.data.colouring import colouring
from ridge_explorer.data.writing import text_like
from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.study import edits
from ridge_explorer.ui.design.cards import MapCards, ShapeCard, row
from ridge_explorer.ui.design.design_list import MOST_COLUMNS
from ridge_explorer.ui.design.fields import run_field
from ridge_explorer.ui.design.question import Question
from ridge_explorer.ui.design.review import Review
from ridge_explorer.ui.lists import RowTable
from ridge_explorer.ui.parts import Text, box, grid, heading, toolbar
from ridge_explorer.ui.wiring import LEAVE_OUT, button, leave_out

_LISTED = 100


class Point(Question):
    key, title = "point", "What is that point?"

    def __init__(self, review: Review) -> None:
        super().__init__(review)
        session = self.session
        self._maps = MapCards(self, "Click a run, or drag over several.")
        self._shape = ShapeCard(self)
        self._table, self._text = RowTable(pick=self._pick, sort=self._sort), Text()
        self._rows: Indices = np.arange(0)
        self._names: list[str] = []
        self._listed_for: tuple[int, ...] = ()
        self._field = run_field(session, "Run", lambda rows: setattr(session, "selection", rows))
        self._exclude = button("Leave out and refit", self._leave_out, variant="contained")
        self._undo = button("Undo", lambda: session.undo() if self._undoable else None)
        self._restore = button(
            "Include all", lambda: session.edit(LEAVE_OUT, edits.set_left_out, ())
        )
        self._start = button("Start What if from it", self._start_what_if)
        meaning = (
            "A fit residual is the run's value minus that of the surrogate fitted to all runs, so "
            "it is smaller than a held-out miss on Validate. Choose a row to select it on "
            "every plot, with Ctrl or Shift to add to the selection. Choose a heading to sort."
        )
        self.layout = pn.Column(
            toolbar(self._field.widget, self._exclude, self._undo, self._restore, self._start),
            grid(
                row(self._maps.line.layout, self._maps.plane.layout, self._shape.layout),
                box(heading("The runs", meaning), self._text.pane, self._table),
                columns="1fr",
                rows="minmax(225px, 3fr) minmax(160px, 2fr)",
            ),
            sizing_mode="stretch_both",
        )

    @property
    def _undoable(self) -> bool:
        """Whether Undo would only change which runs are left out."""
        history = self.session.history
        return history.current.label == LEAVE_OUT and bool(history.neighbour(-1))

    def draw(self) -> None:
        shown, dataset = self.map, self.map.analysis.dataset
        self._maps.draw()
        self._shape.draw()
        self._residuals = np.full(dataset.table.n_rows, np.nan)
        self._residuals[shown.response.rows] = shown.residuals
        outputs = list(dict.fromkeys([str(shown.analysis.output), *dataset.outputs]))
        names = [*outputs[:MOST_COLUMNS], *shown.domain.names[:MOST_COLUMNS]]
        if names != self._names:
            self._names, self._column, self._descending = names, 1, True
        self._list()

    def mark(self) -> None:
        session, dataset = self.session, self.map.analysis.dataset
        selection, excluded = session.selection, dataset.left_out
        self._maps.refresh()
        if selection != self._listed_for:
            self._list()
        self._table.chosen = np.flatnonzero(np.isin(self._rows, selection)).tolist()
        names = [dataset.labels[row] for row in selection[:5]]
        self._field.show(", ".join(names) if len(selection) <= 5 else "")
        inputs = self.run_at(selection[0]) if selection else None
        self._maps.plots.mark(self._place(selection[0]) if len(selection) == 1 else np.empty(0))
        self._shape.show(inputs, f"Run {names[0]}" if names else "")
        self._exclude.disabled, self._start.disabled = not selection, not inputs
        self._undo.disabled, self._restore.disabled = not self._undoable, not excluded
        order = ["row", "size of residual", *self._names][self._column]
        self._text.say(
            f"{self._about_selection()} {len(self._rows):,} of {dataset.table.n_rows:,} runs are "
            f"listed, by {order}. {len(excluded):,} left out."
        )

    def _place(self, row: int) -> Array:
        """Where the star goes: on the run itself, with no interval."""
        main, found = self.map.response, self.map.response.rows == row
        values = self.map.values[found]
        return np.column_stack([main.points[found] @ self.map.plane, values, values, values])

    def _about_selection(self) -> str:
        selection, analysis = self.session.selection, self.map.analysis
        if len(selection) != 1:
            return f"{len(selection):,} runs are selected." if selection else "No run is selected."
        name, residual = analysis.dataset.labels[selection[0]], self._residuals[selection[0]]
        if np.isnan(residual):
            return f"Run {name} is not used in the fit."
        column = analysis.dataset.table[str(analysis.output)]
        value = text_like(column.cell(selection[0]), column)
        side = "above" if residual > 0 else "below"
        miss = f"{abs(residual):.3g} {side} the surrogate"
        return f"Run {name} has {analysis.output} = {value}, {miss}."

    def _keys(self) -> Array:
        if self._column == 0:
            return np.arange(len(self._residuals), dtype=float)
        if self._column == 1:
            return np.abs(self._residuals)
        table = self.map.analysis.dataset.table
        return colouring(table[self._names[self._column - 2]], "", np.arange(table.n_rows)).values

    def _list(self) -> None:
        """The first runs in order, under any selected or excluded ones that they lack."""
        dataset = self.map.analysis.dataset
        excluded, self._listed_for = dataset.left_out_rows, self.session.selection
        first = np.argsort(self._keys() * (-1 if self._descending else 1), kind="stable")[:_LISTED]
        wanted = np.array([*self.session.selection[:_LISTED], *excluded[:_LISTED]], dtype=np.intp)
        self._rows = np.concatenate([np.setdiff1d(wanted, first), first])
        residuals = [
            "left out" if row in excluded else "failed" if np.isnan(residual) else residual
            for row, residual in zip(self._rows, self._residuals[self._rows], strict=True)
        ]
        columns = [dataset.table[name] for name in self._names]
        table = ([text_like(column.cell(row), column) for column in columns] for row in self._rows)
        cells = zip(self._rows, residuals, table, strict=True)
        self._table.fill(
            ["Run", "Fit residual", *map(dataset.heading, self._names)],
            ([dataset.labels[row], residual, *numbers] for row, residual, numbers in cells),
        )

    def _sort(self, column: int) -> None:
        self._descending = not self._descending if column == self._column else column > 0
        self._column = column
        self._list()
        self.mark()

    def _pick(self, position: int, extend: bool) -> None:
        kept = set(self.session.selection) if extend else set()
        self._listed_for = tuple(sorted(kept ^ {int(self._rows[position])}))
        self.session.selection = self._listed_for

    def _leave_out(self) -> None:
        rows, self.session.selection = self.session.selection, ()
        leave_out(self.session, rows)

    def _start_what_if(self) -> None:
        if self.session.selection and self.review.ready:
            inputs = self.run_at(self.session.selection[0])
            self.session.param.update(what_if=inputs, question="what-if")
