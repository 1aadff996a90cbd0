"""A loopback server that speaks the Messages API, and answers as a test's script says."""

import json
import re
import select
import threading
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

KEY = "dummy-key-for-tests"
USAGE = {"input_tokens": 1000, "output_tokens": 100}

_PARTS = {
    "Find an input": "solve-path",
    "Trace this input": "verify",
    "State this method's intent": "deduce",
    "Write the Arrange": "construct",
    "The Arrange and Act": "repair-code",
    "Work out what": "repair-expectation",
    "Say what each call": "specify",
}
_SHRUGS = {
    "solve-path": {"act": ""},
    "deduce": {"intent": "", "rows": []},
    "specify": {"cases": []},
    "repair-expectation": {"kind": "unknown"},
}


@dataclass
class Request:
    headers: Mapping[str, str]
    raw: str

    @property
    def body(self) -> dict[str, Any]:
        return json.loads(self.raw)

    @property
    def text(self) -> str:
        return self.body["messages"][0]["content"]

    @property
    def part(self) -> str:
        return next((part for start, part in _PARTS.items() if self.text.startswith(start)), "other")

    def data(self, name: str) -> str:
        return re.search(rf'<data name="{name}">\n(.*?)\n</data>', self.text, re.DOTALL)[1]

    def numbered(self, name: str) -> dict[int, str]:
        """The rows or cases under that name."""
        pieces = re.split(r"(?m)^(?:Row|Case) (\d+):\s", self.data(name))[1:]
        return {int(number): text.strip() for number, text in zip(pieces[::2], pieces[1::2], strict=True)}


@dataclass
class Response:
    status: int
    body: object
    headers: Mapping[str, str] = field(default_factory=dict)


HANG = Response(0, "")
"""No answer, until the client hangs up."""
DROP = Response(0, "dropped")
"""The server hangs up."""


def said(text: str, stop_reason: str = "end_turn", usage: Mapping[str, int] | None = USAGE) -> Response:
    content = [{"type": "thinking", "thinking": '{"act": "a draft"}'}, {"type": "text", "text": text}]
    return Response(200, {"type": "message", "content": content, "stop_reason": stop_reason, "usage": usage})


def error(status: int, message: str = "No.", **headers: str) -> Response:
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return Response(status, {"type": "error", "error": {"type": "error", "message": message}}, named)


Answer = Response | dict[str, Any] | Callable[[Request], "Response | dict[str, Any]"]


class Server:
    """The last answer for a part is given again and again. With none, the model has no idea."""

    def __init__(self) -> None:
        self.requests: list[Request] = []
        self.hung_up = threading.Event()
        self.model = f"scripted-{uuid.uuid4().hex}"
        """No other test has answers in the cache under this name."""
        self._script: dict[str, list[Answer]] = {}
        self._lock = threading.Lock()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def on(self, part: str, *answers: Answer) -> None:
        """The part `*` stands for all that have no script of their own."""
        self._script[part] = list(answers)

    def asked(self, part: str) -> list[Request]:
        return [request for request in self.requests if request.part == part]

    def close(self) -> None:
        self._http.shutdown()
        self._http.server_close()

    def _respond(self, request: Request) -> Response:
        with self._lock:
            self.requests.append(request)
            answers = self._script.get(request.part) or self._script.get("*")
            answers = answers or [_SHRUGS.get(request.part, said("I have no idea."))]
            answer = answers.pop(0) if len(answers) > 1 else answers[0]
        answer = answer(request) if callable(answer) else answer
        return answer if isinstance(answer, Response) else said(json.dumps(answer))

    def _handler(self) -> type[BaseHTTPRequestHandler]:
        server = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                raw = self.rfile.read(int(self.headers["content-length"])).decode()
                headers = {name.lower(): value for name, value in self.headers.items()}
                found = self.path == "/v1/messages"
                response = server._respond(Request(headers, raw)) if found else error(404)
                if response is DROP:
                    return
                if response is HANG:
                    if select.select([self.connection], [], [], 300)[0]:
                        server.hung_up.set()
                    return
                is_page = isinstance(response.body, str)
                content = (response.body if is_page else json.dumps(response.body)).encode()
                self.send_response(response.status)
                self.send_header("content-type", "text/html" if is_page else "application/json")
                self.send_header("content-length", str(len(content)))
                for name, value in response.headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(content)

            def log_message(self, *_: object) -> None:
                pass

        return Handler


FAILURES: dict[str, tuple[Response, str]] = {
    "bad key": (error(401, f"{KEY} is wrong"), "rejected the key"),
    "rate limit": (error(429, retry_after="0"), "rate limit is reached"),
    "overload": (error(529, retry_after="0"), "is overloaded"),
    "refusal": (said("", "refusal"), "refused to answer"),
    "truncated": (said('{"act": "Vault.op', "max_tokens"), "cut off at its length limit"),
    "malformed": (said('{"act": 3, "rows": "none"}'), "not the JSON that was asked for"),
}
"""Each with a part of its message."""
