"""The columns of a row type, as writers of files need them."""

from functools import cache
from typing import Literal

from msgspec import Struct, inspect

from projections.analytics.rows import Row

Kind = Literal["text", "integer", "number", "flag", "time", "texts", "integers"]

_KINDS: dict[type[inspect.Type], Kind] = {
    inspect.StrType: "text",
    inspect.IntType: "integer",
    inspect.FloatType: "number",
    inspect.BoolType: "flag",
    inspect.DateTimeType: "time",
}


class Column(Struct, frozen=True):
    """A table's column. `private` says whether pseudonymising replaces it (a name) or drops it (prose)."""

    name: str
    kind: Kind
    private: Literal["name", "prose"] | None = None


@cache
def columns_of(row: type[Row]) -> tuple[Column, ...]:
    """The columns of a row type, in the order of its fields."""
    info = inspect.type_info(row)
    assert isinstance(info, inspect.StructType)
    return tuple(_column(field.name, field.type) for field in info.fields)


def _column(name: str, info: inspect.Type) -> Column:
    match info:
        case inspect.UnionType(types=types):
            return _column(name, next(it for it in types if not isinstance(it, inspect.NoneType)))
        case inspect.Metadata(extra={"private": private}):
            return Column(name, "text", private)
        case inspect.VarTupleType(item_type=item):
            return Column(name, "texts" if isinstance(item, inspect.StrType) else "integers")
    return Column(name, _KINDS[type(info)])
