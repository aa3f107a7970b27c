"""Questions about the type of a sheet's field, which decides how its column is read."""

from typing import TypeVar

from msgspec import inspect

Shape = inspect.Type
S = TypeVar("S", bound=Shape)


def alternatives(shape: Shape) -> list[Shape]:
    """The types that a value may have, apart from null, once unions and annotations are unwrapped."""
    match shape:
        case inspect.Metadata(type=inner):
            return alternatives(inner)
        case inspect.UnionType(types=members):
            return [kind for member in members for kind in alternatives(member)]
    return [] if isinstance(shape, inspect.NoneType) else [shape]


def as_kind(shape: Shape, kind: type[S]) -> S | None:
    """The first of a shape's alternatives that is of this kind."""
    return next((it for it in alternatives(shape) if isinstance(it, kind)), None)


def fields_in(shape: Shape) -> dict[str, Shape]:
    """The shapes of the fields of a struct, or of a union's structs with their tag, by their JSON names."""
    structs = [it for it in alternatives(shape) if isinstance(it, inspect.StructType)]
    tags = inspect.LiteralType(tuple(it.tag for it in structs if it.tag is not None))
    fields: dict[str, Shape] = {it.tag_field: tags for it in structs if it.tag_field}
    return fields | {field.encode_name: field.type for it in structs for field in it.fields}


def item_of(shape: Shape) -> Shape | None:
    """The shape of a list's items, or None if this is no list."""
    collection = as_kind(shape, inspect.CollectionType)
    return collection and collection.item_type


def has_parts(shape: Shape) -> bool:
    """Whether a value may be an object or a list."""
    parted = inspect.StructType | inspect.DictType | inspect.CollectionType
    return any(isinstance(it, parted) for it in alternatives(shape))


def choices_of(shape: Shape) -> tuple[str, ...]:
    """The values of a field that has a fixed set of them, as text."""
    literal = as_kind(shape, inspect.LiteralType)
    return tuple(map(str, literal.values)) if literal else ()
