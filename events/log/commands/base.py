"""The base classes of commands, and the bounds that several of them share."""

from typing import Annotated

from msgspec import Meta

from events.log.values import Value, snake_case

MAX_COMBATANTS = 100

PromptId = Annotated[str, Meta(min_length=1, max_length=300)]


class Part(Value, frozen=True, kw_only=True, omit_defaults=True):
    """The base of commands and of the values inside them. A field at its default is not stored."""


class Command(Part, frozen=True, kw_only=True, tag_field="command", tag=snake_case):
    """A request to change a combat, named in the imperative."""
