"""The numbers by which a budget is divided and the solvers are paced.

A share is of the whole budget, unless it says otherwise.
"""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Tuning:
    least_solving: float = 0.25
    """Or a slow start would leave nothing to solve in."""
    least_after_loading: float = 0.5
    """Of solving's time, what is left in any case once the JVM has loaded the code."""
    most_kept_back: float = 0.55
    """Of the time after that, what the search leaves for the steps that follow it."""
    first_checkpoint: float = 0.45
    """By then the witnesses so far are finished, even if the search is still gaining."""
    least_runs_before_checkpoint: int = 800
    """Without a gain, as a slow batch is no stall."""
    least_seconds_after_checkpoint: float = 1.5
    most_overrun_seconds: float = 8
    """For loading and confirming. A late end beats losing what was found."""

    stall_seconds: tuple[float, float] = (0.25, 1.5)
    """The least and the most that the search goes without a gain before it counts as stalled."""
    z3_credit_seconds: float = 2
    """How long Z3 may go on working after a gain."""
    most_waiting: float = 0.1
    few_goals: int = 80
    """With more, Z3 waits until the search stalls."""
    few_goals_a_second: float = 3
    flip_after: int = 80
    """Fruitless tries at a goal before Z3 is asked to take over from the nearest miss."""
    flips_at_once: int = 4

    patience_for_a_goal: int = 6000
    """The search gives up after so many runs without a gain for each goal left, or as many as it has made."""
    patience_for_crashes: int = 1000
    first_batch: int = 24
    batch_sizes: tuple[int, int] = (8, 160)
    batch_seconds: float = 0.12
    slowest_batch_seconds: float = 1.5
    cold_batches: int = 2
    """They load the classes, and so say nothing of what a run costs."""
    fuzzing_seconds: tuple[float, float] = (0.004, 0.06)
    """The least and the most that the JVM varies constants after a batch. It fills the time that it has."""

    runs_to_shrink: int = 70
    most_shrinking: float = 0.25
    runs_to_finish: int = 50
    """To give one witness what its assertions need, and ordinary values."""
    most_refining_overrun: float = 0.05
    runs_to_confirm: int = 20
    """Until confirming has been timed. It takes from 5 to 500 ms a witness, by the code's size."""
    seconds_to_confirm_one: tuple[float, float] = (0.008, 0.08)
    seconds_to_confirm_any: float = 0.2

    seconds_to_document_any: float = 0.2
    seconds_to_document_one: float = 0.02
    seconds_to_document_by_z3: float = 1
    most_documenting: float = 0.1

    least_solving_before_hunt: float = 0.22
    most_solving_before_hunt: float = 0.58
    crediting: float = 0.13
    sharpening: float = 0.08
    least_sharpening_seconds: float = 1.5

    seconds_to_write_any: float = 0.4
    seconds_to_write_one: float = 0.028
    mocks_slow_writing_by: float = 2.2
    goals_for_a_test: int = 2
    """Until the witnesses are known."""
    most_writing: float = 0.3
    least_seconds_after_preview: float = 5

    def writing_seconds(self, tests: int, with_mocks: bool) -> float:
        """To render and compile them, and run them in two warm JVMs."""
        seconds = self.seconds_to_write_any + tests * self.seconds_to_write_one
        return seconds * (self.mocks_slow_writing_by if with_mocks else 1)
