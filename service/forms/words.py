"""The words of a form that no game's book has to give."""

from projections.book import FieldWords

COMMON_OPTIONS = {
    "declarations": FieldWords(
        hint="Whether others see what a fighter will do before everyone has chosen.",
        choices={"secret": "Secret until all are in", "open": "Shown at once"},
    ),
    "sheets": FieldWords(
        label="Other sides' sheets",
        hint="While they are secret, players see only roughly how hurt a foe is.",
        choices={"secret": "Secret", "open": "Open, with exact HP"},
    ),
    "claims": FieldWords(
        label="What players claim",
        hint="Such as surprise or cover, which only the table can judge.",
        choices={"trusted": "Counts at once", "held": "Waits for the game master"},
    ),
    "grid": FieldWords(
        label="Size of a square",
        hint="In metres: five feet are 1.524. Leave it empty to play without squares.",
    ),
    "house_rules": FieldWords(
        hint="Your own figure takes the place of the book's modifier, sign included. With 0 it is dropped.",
        noun="house rule",
    ),
}


def label_for(name: str) -> str:
    """A name as a label: `main_hand` gives "Main hand", and `max_hp` "Max HP"."""
    label = " ".join("HP" if word == "hp" else word for word in name.split("_"))
    return label[:1].upper() + label[1:]
