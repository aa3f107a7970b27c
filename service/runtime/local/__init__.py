"""What a service keeps on its own machine: the data folder, the operator key and the private Redis."""

from events.refusal import Refusal


class Unready(Refusal):
    """The machine is not in a state to do this, and the operator can put it right."""
