"""The symbolic solver as the portfolio sees it: a killable process, behind calls that seldom wait."""

import logging
import threading
import time
import weakref
from collections.abc import Iterable
from dataclasses import dataclass

from branchlight.candidate.nodes import Candidate
from branchlight.job import Job
from branchlight.jvm.sandbox.evaluator import Evaluator
from branchlight.solve.results import Goal, Infeasible, Unknown
from branchlight.solve.subject import Subject
from branchlight.solve.symbolic import messages
from branchlight.solve.symbolic.child import Child
from branchlight.solve.symbolic.host import SubjectHost

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Proposal:
    """A candidate is a guess until it has run, and a goal may get several, also after an `Unknown`.

    A candidate that should crash a method has that method as its goal, even when the method is settled.
    """

    goal: Goal
    result: Candidate | Infeasible | Unknown


class SymbolicSolver:
    """Works on one subject at a time. The same seed and the same calls give the same proposals in order.

    It asks the subject's catalog and compiler, and a guarded JVM of its own, from a thread of its own.
    """

    def __init__(self) -> None:
        self._process: _Process | None = None
        self.evaluator = Evaluator()

    def start(self, subject: Subject, goals: Iterable[Goal], seed: int) -> None:
        self.stop()
        if not self._process or self._process.ended:
            self._end_process()
            self._process = _Process()
        self._process.start(subject, list(goals), seed, self.evaluator)

    def poll(self) -> list[Proposal]:
        """What has been found since the last call. Read `idle` first, or the last ones may be missed."""
        return self._process.take() if self._process else []

    def wait(self, seconds: float) -> None:
        """Returns as soon as there is something to poll or the solver is idle."""
        if self._process:
            self._process.wait(seconds)

    def settle(self, goals: Iterable[Goal]) -> None:
        """Drops goals that have been reached."""
        if self._process:
            self._process.settle(goals)

    def rest(self, resting: bool) -> None:
        """It finishes the step in hand, and takes no other until it is told to, or started again."""
        if self._process:
            self._process.rest(resting)

    def flip(self, candidate: Candidate, goal: Goal) -> None:
        """Solves for the goal from a candidate that came close, by changing the candidate's literals."""
        if self._process:
            self._process.flip(candidate, goal)

    def follow(self, request: messages.Follow, deadline: float, job: Job) -> messages.Followed | None:
        """Waits for the answer, until `time.monotonic` reaches the deadline. None if there was none."""
        process = self._process
        assert process, "start comes first"
        process.follow(request)
        while not process.idle and time.monotonic() < deadline:
            job.check()
            process.wait(0.05)
        return process.followed if process.idle else None

    @property
    def idle(self) -> bool:
        """Nothing promising is left. By then every open goal has had a proposal."""
        return not self._process or self._process.idle

    def stop(self) -> None:
        """Ends the work on the subject, and stays warm for the next."""
        if self._process and not self._process.idle:
            self._process.kill()  # the only way out of Z3 that always works
            self._process = _Process()
        elif self._process:
            self._process.forget()

    def close(self) -> None:
        self._end_process()
        self.evaluator.close()

    def _end_process(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()


class _Process:
    def __init__(self) -> None:
        self._child = Child("branchlight.solve.symbolic.process")
        self._changed = threading.Condition()
        self._host: SubjectHost | None = None
        self._goals: dict[str, Goal] = {}
        self._open: dict[str, Goal] = {}
        self._proposals: list[Proposal] = []
        self._subject: weakref.ref[Subject] | None = None
        self._sent = self._done = 0
        self._resting = False
        self.followed: messages.Followed | None = None
        self.ended = False
        threading.Thread(target=self._listen, name="symbolic", daemon=True).start()

    @property
    def idle(self) -> bool:
        return self.ended or self._done == self._sent

    def start(self, subject: Subject, goals: list[Goal], seed: int, evaluator: Evaluator) -> None:
        same, self._subject = self._subject is not None and self._subject() is subject, weakref.ref(subject)
        with self._changed:
            self._host = SubjectHost(subject, evaluator)
            self._open = {goal.key: goal for goal in goals}
            self._goals = {method.key: method for method in subject.file.methods} | self._open
        self.rest(False)
        self._command(messages.Start(tuple(self._open), seed, same))

    def settle(self, goals: Iterable[Goal]) -> None:
        with self._changed:
            keys = tuple(goal.key for goal in goals if self._open.pop(goal.key, None))
        if keys:
            self._child.send(messages.Settle(keys))

    def rest(self, resting: bool) -> None:
        if resting != self._resting:
            self._resting = resting
            self._child.send(messages.Rest(resting))

    def flip(self, candidate: Candidate, goal: Goal) -> None:
        if goal.key in self._open:
            self._command(messages.Flip(candidate, goal.key))

    def follow(self, request: messages.Follow) -> None:
        self.followed = None
        self._command(request)

    def take(self) -> list[Proposal]:
        with self._changed:
            proposals, self._proposals = self._proposals, []
        return proposals

    def wait(self, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._proposals or self.idle, seconds)

    def forget(self) -> None:
        with self._changed:
            self._host, self._goals, self._open, self._proposals = None, {}, {}, []

    def kill(self) -> None:
        self.forget()
        self._child.kill()

    def _command(self, command: messages.Command) -> None:
        self._sent += 1
        self._child.send(command)

    def _listen(self) -> None:
        try:
            self._child.listen(self._handle)
        except Exception:
            if self._host:  # or else the subject was given up, and its folders may be gone
                log.exception("The symbolic solver could not be given what it asked for.")
        finally:
            with self._changed:
                if self._done != self._sent:
                    reason = Unknown("the solver stopped unexpectedly")
                    self._proposals += [Proposal(goal, reason) for goal in self._open.values()]
                self.ended = True
                self._changed.notify_all()

    def _handle(self, message: object) -> None:
        if isinstance(message, messages.Question):
            self._child.send(messages.Reply(getattr(self._host, message.method)(*message.arguments)))
        with self._changed:
            if isinstance(message, messages.Idle):
                self._done = message.commands
            elif isinstance(message, messages.Followed):
                self.followed = message
            elif isinstance(message, messages.Found) and (goal := self._goals.get(message.goal)):
                self._proposals.append(Proposal(goal, message.result))
            self._changed.notify_all()
