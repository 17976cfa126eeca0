"""Explore's toolbar, with the rarely used settings folded away."""

from functools import partial

import panel as pn
import panel_material_ui as mui

from ridge_explorer.state.explore import Exploration
from ridge_explorer.study import edits
from ridge_explorer.ui.parts import SHRINKS, hint, toolbar
from ridge_explorer.ui.wiring import (
    SMALL,
    Control,
    button,
    follow,
    number_field,
    output_select,
    stop_button,
)

_FOLDED = {
    "iterations": "Iterations",
    "descent_steps": "Descent steps",
    "n_random": "Random starts",
    "train_percent": "Training %",
}
_MEANING = """Directions n: how many weighted sums of the inputs are kept.
Degree: that of the polynomial fitted along them.
Gradient runs: how many of the runs' gradients the estimate may use.
Variable projection: a much faster fitter than the paper's Algorithm 2.
Colour by: a column, such as a material, by which the shadow plots colour the runs.
Curves when n > 2: add separate fits with one and two directions to the shadow plots.
Descent steps: how often Algorithm 2 turns the subspace before it refits the polynomial.
Training %: the share of the runs that is fitted. The rest are held out, to measure the error."""


class Controls:
    def __init__(self, exploration: Exploration) -> None:
        session = self._session = exploration.session
        self._fields = {
            "dimension": number_field("Directions n", "dimension", session.look, 120),
            "degree": number_field("Degree", "degree", session.look, 100),
            "gradient_runs": number_field("Gradient runs", "gradient_runs", session.look, 135),
        }
        self._varpro = Control(
            mui.Switch(label="Variable projection", **SMALL),
            lambda on: session.look(method="varpro" if on else "alternating"),
        )
        self._companions = Control(
            mui.Switch(label="Curves when n > 2", **SMALL),
            lambda on: session.look(companions=on),
        )
        self._colour = Control(
            mui.Select(label="Colour by", width=130, **SMALL),
            lambda name: session.look(colour_by=name or ""),
        )
        self._more = toolbar()
        self._more.visible = False
        self.layout = pn.Column(
            toolbar(
                output_select(session, "explore"),
                *(field.widget for field in self._fields.values()),
                button("Start fits", exploration.restart, variant="contained"),
                stop_button(exploration.multistart),
                self._varpro.widget,
                self._colour.widget,
                button("More settings", self._unfold, variant="text"),
                hint(_MEANING),
            ),
            self._more,
            sizing_mode="stretch_width",
            # The height that it will have, or the plots would be drawn at two sizes.
            styles=SHRINKS | {"min-height": "59px", "flex-shrink": "0"},
        )
        follow(session, "explore", self._show, "view", "analysis", "refused")

    def _unfold(self) -> None:
        session = self._session
        change = partial(session.edit, "Change a setting", edits.set_settings)
        if not len(self._more):
            more = {
                name: number_field(label, name, session.look, 135)
                for name, label in _FOLDED.items()
            }
            more["seed"] = number_field("Seed", "seed", change)
            more["n_boot"] = number_field("Bootstrap replicates", "n_boot", change, 165)
            self._fields |= more
            self._show()
            self._more.objects = [*(f.widget for f in more.values()), self._companions.widget]
        self._more.visible = not self._more.visible

    def _show(self) -> None:
        view, analysis = self._session.view, self._session.analysis
        usable = len(analysis.with_gradients())
        values = vars(analysis.settings) | vars(view) | {"dimension": view.dimension or 1}
        values["gradient_runs"] = min(view.gradient_runs or usable, usable) or 1
        extras = {
            "dimension": {"end": analysis.runs.domain.size},
            "gradient_runs": {"end": max(usable, 1), "visible": usable > 0},
        }
        for name, field in self._fields.items():
            field.show(values[name], **extras.get(name, {}))
        self._varpro.show(view.method == "varpro")
        self._companions.show(view.companions)
        dataset = analysis.dataset
        columns = [
            n for n in dataset.table.names if dataset.roles[n].kind not in {"gradient", "curve"}
        ]
        chosen = view.colour_by if view.colour_by in columns else False
        self._colour.show(chosen, options={"Default ": False} | {name: name for name in columns})
