"""Runs the prover in a process of its own."""

import os
import queue
import threading
from collections.abc import Mapping, Sequence
from functools import partial

from branchlight.solve.equivalence.answers import Answer
from branchlight.solve.revisions.changes import ChangedFile
from branchlight.solve.symbolic.child import Child, Parent

Questions = Sequence[tuple[ChangedFile, str]]


class Prover:
    """Starts at once, and goes on beside the caller's own work. Close it."""

    def __init__(self, questions: Questions, seed: int) -> None:
        self.answers: Mapping[str, Answer] = {}
        """So far, by each method's key. It is replaced, and never changed."""
        self.has_tried = threading.Event()
        """Set once the quick attempts are made."""
        self.has_ended = threading.Event()
        self._child = Child(__name__)
        threading.Thread(target=self._converse, args=(questions, seed), name="prover", daemon=True).start()

    def close(self) -> None:
        self._child.kill()
        self.has_ended.wait()

    def _converse(self, questions: Questions, seed: int) -> None:
        try:
            try:
                self._child.send((questions, seed))
            except RecursionError:  # a tree is too deep to pickle
                self._child.kill()
            self._child.listen(self._take)
        finally:
            self.has_tried.set()
            self.has_ended.set()

    def _take(self, answer: tuple[str, Answer] | None) -> None:
        if answer:
            self.answers = {**self.answers, answer[0]: answer[1]}
        else:
            self.has_tried.set()


def _answer(parent: Parent, requests: "queue.SimpleQueue[tuple[Questions, int]]") -> None:
    try:
        from branchlight.solve.equivalence.prover import answers  # only this process loads Z3

        for answer in answers(*requests.get()):
            parent.send(answer)
    except Exception:
        parent.report_fault()
    finally:
        os._exit(0)


def main() -> None:
    parent, requests = Parent(), queue.SimpleQueue[tuple[Questions, int]]()
    parent.serve(partial(_answer, parent, requests), requests.put)


if __name__ == "__main__":
    main()
