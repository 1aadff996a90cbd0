"""The Z3 process: reads commands from standard input, and works on them until nothing is left."""

import os
import queue
import sys
import threading
import traceback
from collections.abc import Callable
from typing import IO, Any, cast

from branchlight.solve.results import Unknown
from branchlight.solve.symbolic import messages
from branchlight.solve.symbolic.entries import Entries
from branchlight.solve.symbolic.program import Host, Program
from branchlight.solve.symbolic.session import Session

_RECURSION_LIMIT = 6000
_STACK_BYTES = 128 << 20


class _Server:
    def __init__(self, output: IO[bytes]) -> None:
        self.commands: queue.SimpleQueue[object] = queue.SimpleQueue()
        self.replies: queue.SimpleQueue[messages.Reply] = queue.SimpleQueue()
        self._output = output
        self._session: Session | None = None
        self._entries: Entries | None = None
        self._done = 0

    def ask(self, method: str, *arguments: object) -> Any:
        messages.send(self._output, messages.Question(method, arguments))
        return self.replies.get().value

    def serve(self) -> None:
        busy = resting = False
        while True:
            try:
                while resting or not (busy and self.commands.empty()):
                    command = self.commands.get()
                    if isinstance(command, messages.Rest):
                        resting = command.resting
                    else:
                        busy = busy or not isinstance(command, messages.Settle)
                        self._obey(command)
                if not (self._session and self._session.step()):
                    busy = False
                    messages.send(self._output, messages.Idle(self._done))
            except Exception:
                messages.send(self._output, messages.Fault(traceback.format_exc()))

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
            messages.send(self._output, self._session.follow(command))

    def _say(self, goal: str, result: messages.Result) -> None:
        messages.send(self._output, messages.Found(goal, result))


class _RemoteHost:
    def __init__(self, server: _Server) -> None:
        self._server = server

    def __getattr__(self, method: str) -> Callable[..., Any]:
        return lambda *arguments: self._server.ask(method, *arguments)


def main() -> None:
    output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # nothing that Z3 prints may pass for a message
    sys.setrecursionlimit(_RECURSION_LIMIT)
    threading.stack_size(_STACK_BYTES)
    server = _Server(output)
    threading.Thread(target=server.serve, daemon=True).start()
    try:
        while (message := messages.receive(sys.stdin.buffer)) is not None:
            if isinstance(message, messages.Reply):
                server.replies.put(message)
            else:
                server.commands.put(message)
    finally:
        os._exit(0)  # at once, even from the middle of a query


if __name__ == "__main__":
    main()
