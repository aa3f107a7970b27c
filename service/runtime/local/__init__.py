"""What a service keeps on its own machine: the data folder, the operator key and the private Redis."""

from events.refusal import Refusal


class Unready(Refusal):
    """A problem with the machine or the configuration that the operator can put right."""
