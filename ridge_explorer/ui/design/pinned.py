"""The designs that are kept with the study."""

import panel_material_ui as mui

from ridge_explorer.study import edits
from ridge_explorer.study.pins import rename_pin
from ridge_explorer.ui.design.cards import MapCards, ShapeCard, row
from ridge_explorer.ui.design.design_list import DesignList
from ridge_explorer.ui.design.question import Question
from ridge_explorer.ui.design.review import Review
from ridge_explorer.ui.parts import grid
from ridge_explorer.ui.wiring import SMALL, Control, button


class Pinned(Question):
    key, title = "pinned", "Pinned"

    def __init__(self, review: Review) -> None:
        super().__init__(review)
        self._maps = MapCards(self, "Diamonds are pinned; the star is the current design.")
        self._shape = ShapeCard(self)
        self._name = Control(mui.TextInput(label="Name", width=330, **SMALL), self._rename)
        unpin = button("Unpin this design", self._unpin)
        self._list = DesignList(self, "Pinned designs", unpin, more=[self._name.widget])
        self.layout = grid(
            row(self._maps.line.layout, self._maps.plane.layout, self._shape.layout),
            self._list.layout,
            columns="1fr",
            rows="minmax(220px, 5fr) minmax(195px, 4fr)",
            margin=8,
        )

    def draw(self) -> None:
        self._maps.draw()
        self._shape.draw()

    def mark(self) -> None:
        pinned = self.session.study.pinned
        self._maps.mark(pinned)
        self._shape.show(self.current, "The current design")
        self._list.show(pinned)
        chosen = self._list.chosen
        self._name.show(chosen.label if chosen else "", disabled=not chosen)
        self._list.say(
            "These are saved with the study. The predictions are those of the present models."
            if pinned
            else "Nothing is pinned yet. Press Pin this design under any other question."
        )

    def _rename(self, label: str) -> None:
        if self._list.chosen:
            self.session.edit("Rename a design", rename_pin, self._list.chosen, label)

    def _unpin(self) -> None:
        if self._list.chosen:
            self.session.edit("Unpin a design", edits.unpin, self._list.chosen)
