"""Each way in which a request can fail, as one message."""

import anthropic
import httpx2

from branchlight.errors import UserError
from branchlight.llm.endpoint import KEY_REMEDY, Endpoint

_LONGEST_DETAIL = 200
_LONGEST_PAUSE_SECONDS = 30
_LATER = "Try again later: answers that have come are kept, and are not paid for twice."


class Failure(UserError):
    """One request got no answer that can be used."""


class Outage(Failure):
    """No other request would fare better, so no more are sent."""


def pause_before_retry(error: anthropic.APIError, tries: int) -> float | None:
    """None if another try would not help. The SDK's own retries wait for as long as a server says."""
    if not isinstance(error, anthropic.APIStatusError):
        return None
    if error.status_code not in (408, 409, 429) and error.status_code < 500:
        return None
    try:
        pause = float(error.response.headers.get("retry-after", ""))
    except ValueError:
        pause = 2.0**tries
    return pause if 0 <= pause <= _LONGEST_PAUSE_SECONDS else None


def refuses_schema(error: anthropic.APIError) -> bool:
    rejected = isinstance(error, anthropic.BadRequestError | anthropic.UnprocessableEntityError)
    return rejected and any(word in error.message for word in ("output_config", "output format", "schema"))


def may_be_billed(error: anthropic.APIError) -> bool:
    """The request may have arrived, and nothing says what became of it."""
    unsent = isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError)
    return isinstance(error, anthropic.APIConnectionError) and not unsent


def failure_of(error: anthropic.APIError, endpoint: Endpoint, model: str) -> Failure:
    server = f"The model's server at {endpoint.url}"
    if may_be_billed(error):
        if isinstance(error, anthropic.APITimeoutError):
            return Outage(f"{server} did not answer in time.", _LATER)
        return Failure(f"{server} hung up before it had answered.", _LATER)
    if not isinstance(error, anthropic.APIStatusError):
        return Outage(f"{server} cannot be reached.", "Check the URL, the network and any proxy.")
    status = error.status_code
    said = error.api_message if isinstance(error.api_message, str) else ""
    detail = " ".join(endpoint.without_key(said).split())[:_LONGEST_DETAIL].rstrip(".")
    if status == 401 and endpoint.exposed:
        return Outage(f"{server} wants a key, which is never sent unencrypted.", "Use an https URL.")
    if status == 401:
        return Outage(f"{server} {'rejected the key' if endpoint.key else 'wants a key'}.", KEY_REMEDY)
    if status == 404:
        return Outage(f"{server} does not know the model {model}.", "Check its name, and the URL.")
    if status == 429:
        return Outage(f"{server} says that the rate limit is reached.", _LATER)
    if status in (503, 529):
        return Outage(f"{server} is overloaded.", _LATER)
    if status == 413 or (status == 400 and any(word in detail for word in ("too long", "context"))):
        return too_long()
    if status < 400:
        return Outage(f"{server} redirects, and your code is sent nowhere else.", "Give the final URL.")
    remedy = _LATER if status >= 500 or status == 408 else "Check the account, the model's name and the URL."
    return Outage(f"{server} answered with status {status}{f': {detail}' if detail else ''}.", remedy)


def bad_network_settings() -> Outage:
    """It quotes nothing, since a proxy's address may hold a password."""
    return Outage(
        "The model was not asked: the environment names a proxy or certificates that cannot be used.",
        "Check HTTPS_PROXY, HTTP_PROXY and ALL_PROXY (http, https or socks5), NO_PROXY and SSL_CERT_FILE.",
    )


def too_long() -> Failure:
    return Failure("A prompt was too long for the model.", "Use a model with a larger context.")


def failure_of_ending(stop_reason: str | None) -> Failure | None:
    match stop_reason:
        case "refusal":
            return Failure("The model refused to answer.", "Z3 and the search work without it.")
        case "max_tokens":
            return Failure("An answer of the model's was cut off at its length limit.", "Try another model.")
        case "model_context_window_exceeded":
            return too_long()
        case "schema_enforcement_failed":
            return malformed()
    return None


def malformed() -> Failure:
    return Failure("An answer of the model's was not the JSON that was asked for.", "Try a stronger model.")
