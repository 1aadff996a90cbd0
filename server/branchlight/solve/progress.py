"""Lets Z3 work only while that is likely to pay, as the search and its JVM fill two cores without it.

A lower priority would not do: Linux may give each session an equal share, whatever its priority.
"""

import math

from branchlight.solve.budget import Budget


class Progress:
    """Times are seconds since solving began."""

    def __init__(self, budget: Budget) -> None:
        tuning = budget.tuning
        most = tuning.most_waiting * (budget.seconds or math.inf)
        self._least_stall, self._most_stall = (min(each, most) for each in tuning.stall_seconds)
        self._credit = min(tuning.z3_credit_seconds, 2 * most)
        self._search_began = self._search_gained = math.inf
        self._z3_credit = 0.0

    def search_gained(self, now: float) -> None:
        """Also when its first runs come back, as its JVM was starting until then."""
        self._search_began, self._search_gained = min(self._search_began, now), now

    def search_paused(self, seconds: float) -> None:
        self._search_began += seconds
        self._search_gained += seconds

    def z3_gained(self, now: float) -> None:
        """Also when it starts, as it must read the code before it can gain anything."""
        self._z3_credit = now + self._credit

    def search_stalls(self, now: float) -> bool:
        """Gains come ever further apart, so the longer they have gone on, the longer it waits for one."""
        if now < self._search_gained:
            return False
        gaining = self._search_gained - self._search_began
        return now - self._search_gained > min(max(self._least_stall, gaining), self._most_stall)

    def both_stall(self, now: float) -> bool:
        return self.search_stalls(now) and now >= self._z3_credit

    def favours_z3(self, now: float) -> bool:
        return self.search_stalls(now) or now < self._z3_credit
