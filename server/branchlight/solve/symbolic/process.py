"""The Z3 process: reads commands from standard input, and works on them until nothing is left."""

import queue
from collections.abc import Callable
from typing import Any, cast

from branchlight.solve.results import Unknown
from branchlight.solve.symbolic import messages
from branchlight.solve.symbolic.child import Parent
from branchlight.solve.symbolic.entries import Entries
from branchlight.solve.symbolic.program import Host, Program
from branchlight.solve.symbolic.session import Session


class _Server:
    def __init__(self, parent: Parent) -> None:
        self._commands: queue.SimpleQueue[object] = queue.SimpleQueue()
        self._replies: queue.SimpleQueue[messages.Reply] = queue.SimpleQueue()
        self._parent = parent
        self._session: Session | None = None
        self._entries: Entries | None = None
        self._done = 0

    def receive(self, message: object) -> None:
        if isinstance(message, messages.Reply):
            self._replies.put(message)
        else:
            self._commands.put(message)

    def ask(self, method: str, *arguments: object) -> Any:
        self._parent.send(messages.Question(method, arguments))
        return self._replies.get().value

    def serve(self) -> None:
        busy = resting = False
        while True:
            try:
                while resting or not (busy and self._commands.empty()):
                    command = self._commands.get()
                    if isinstance(command, messages.Rest):
                        resting = command.resting
                    else:
                        busy = busy or not isinstance(command, messages.Settle)
                        self._obey(command)
                if not (self._session and self._session.step()):
                    busy = False
                    self._parent.send(messages.Idle(self._done))
            except Exception:
                self._parent.report_fault()

    def _obey(self, command: object) -> None:
        self._done += not isinstance(command, messages.Settle)
        if isinstance(command, messages.Start):
            self._session = None
            try:
                if not (self._entries and command.same_subject):
                    self._entries = None
                    self._entries = Entries(Program(cast(Host, _RemoteHost(self))))
                self._session = Session(self._entries, command.goals, command.seed, self._say)
            except Exception:
                for goal in command.goals:
                    self._say(goal, Unknown("the solver could not read this file; the log has the details"))
                raise
        elif self._session and isinstance(command, messages.Settle):
            self._session.settle(command.goals)
        elif self._session and isinstance(command, messages.Flip):
            self._session.flip(command.candidate, command.goal)
        elif self._session and isinstance(command, messages.Follow):
            self._parent.send(self._session.follow(command))

    def _say(self, goal: str, result: messages.Result) -> None:
        self._parent.send(messages.Found(goal, result))


class _RemoteHost:
    def __init__(self, server: _Server) -> None:
        self._server = server

    def __getattr__(self, method: str) -> Callable[..., Any]:
        return lambda *arguments: self._server.ask(method, *arguments)


def main() -> None:
    server = _Server(parent := Parent())
    parent.serve(server.serve, server.receive)


if __name__ == "__main__":
    main()
