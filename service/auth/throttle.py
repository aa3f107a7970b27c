"""Rate limiting for each token. Each worker counts for itself."""

import time
from collections import OrderedDict

BURST_SECONDS = 10
MAX_TRACKED = 2000


class Throttle:
    """Allows each caller `per_second` requests on average, with bursts. 0 means no limit."""

    def __init__(self, per_second: int) -> None:
        self.per_second = per_second
        self._busy_until: OrderedDict[str, float] = OrderedDict()

    def allows(self, caller: str) -> bool:
        """Count a request, and return whether it is within the limit.

        Each request books a slice of time. A caller may book up to `BURST_SECONDS` ahead.
        """
        if not self.per_second:
            return True
        now = time.monotonic()
        booked = max(self._busy_until.get(caller, now), now)
        if booked - now >= BURST_SECONDS:
            return False
        self._busy_until[caller] = booked + 1 / self.per_second
        self._busy_until.move_to_end(caller)
        if len(self._busy_until) > MAX_TRACKED:
            self._busy_until.popitem(last=False)
        return True
