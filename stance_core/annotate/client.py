"""Asking a server for the stances of posts, through the official OpenAI client."""

import os
from collections.abc import Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from itertools import islice
from typing import Any

from stance_core.annotate import prompt
from stance_core.annotate.server import KEY, Server
from stance_core.errors import InputError, NotReadyError, StanceError

try:
    import openai
except ImportError:
    raise NotReadyError(
        'The OpenAI client is not installed. In the project folder, run: pip install ".[llm]"'
    ) from None

# The client waits longer before each retry, or as long as the server asks.
RETRIES = 5
_SECONDS = 300
_MOST_TOKENS = 2048  # A reasoning model thinks before it answers.
_PLAIN_HEADERS = {"host", "accept", "accept-encoding", "content-length", "content-type", "user-agent"}
_REJECTED = (400, 413, 422)
_MOST_FAILURES = 20  # in a row


class Annotator:
    def __init__(self, server: Server, model: str, instructions: str, classes: tuple[str, ...]) -> None:
        self._server, self._model, self._instructions, self._classes = server, model, instructions, classes
        self._key = os.environ[server.key_variable].strip() if server.key_variable else ""
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"The key in {server.key_variable} has a character that no key has.")
        # A redirect, or a proxy on the way to a local server, would take the posts to another host.
        http = openai.DefaultHttpxClient(follow_redirects=False, trust_env=not server.is_local)
        if not server.is_openai:
            http.event_hooks["request"].append(self._keep_own_headers)
        self._client = openai.OpenAI(
            base_url=server.url,
            api_key=self._key or "none",
            max_retries=RETRIES,
            timeout=openai.Timeout(_SECONDS, connect=10),
            http_client=http,
        )
        # Servers differ in the options that they take. The first of these sets that is accepted is kept.
        exact = {"temperature": 0, "max_tokens": _MOST_TOKENS}
        schema = {"response_format": prompt.answer_format(classes)}
        self._option_sets: list[dict[str, Any]] = [exact | schema, exact, schema, {}]
        self._last_failure = ""

    def label(self, posts: Iterable[tuple[int, str]], parallel: int) -> Generator[tuple[int, str | None]]:
        """For each key and text, the key and the stance, or `None` if the answer was no stance."""
        failures = 0
        with self._client, closing(self._answers(posts, parallel)) as answers:
            for key, stance in answers:
                yield key, stance
                if (failures := 0 if stance else failures + 1) == _MOST_FAILURES:
                    raise StanceError(
                        f"Stopped, since {failures} posts in a row got no stance: {self._last_failure}. "
                        "Try another model."
                    )

    def _answers(self, posts: Iterable[tuple[int, str]], parallel: int) -> Generator[tuple[int, str | None]]:
        """The first post goes alone. After an error no more go, but the answers under way are still read."""
        waiting, error = iter(posts), None
        running: dict[Future, int] = {}
        with ThreadPoolExecutor(parallel) as pool:
            room = 1
            while True:
                running |= {pool.submit(self._ask, text): key for key, text in islice(waiting, room)}
                if not running:
                    break
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    key = running.pop(future)
                    if failure := future.exception():
                        error = error or failure
                    else:
                        yield key, future.result()
                room = 0 if error else parallel - len(running)
        if error:
            raise error

    def _ask(self, text: str) -> str | None:
        messages: Any = [
            {"role": "system", "content": self._instructions},
            {"role": "user", "content": prompt.question(text)},
        ]
        for options in self._option_sets:
            try:
                reply = self._client.chat.completions.create(model=self._model, messages=messages, **options)
                answer = reply.choices[0].message.content
            except openai.APIStatusError as error:
                if error.status_code not in _REJECTED:
                    raise StanceError(self._explain(error.status_code)) from None
                self._last_failure = f"the server rejected the request (HTTP {error.status_code})"
            except openai.APIConnectionError:
                raise StanceError(f"No answer from {self._server.host}. Is the server running?") from None
            except (openai.APIError, AttributeError, LookupError, TypeError, ValueError):
                raise StanceError(
                    f"{self._server.url} does not answer as an OpenAI-compatible server."
                ) from None
            else:
                self._option_sets = [options]
                self._last_failure = f"the model's answers were not one of {', '.join(self._classes)}"
                return prompt.stance_in(answer, self._classes) if isinstance(answer, str) else None
        return None

    def _keep_own_headers(self, request: Any) -> None:
        """The client adds headers from OPENAI_ variables, which are not for other servers."""
        for name in set(request.headers) - _PLAIN_HEADERS:
            del request.headers[name]
        if self._key:
            request.headers["authorization"] = f"Bearer {self._key}"

    def _explain(self, status: int) -> str:
        """Without the server's own words, which may repeat the key or a post and would reach a job's log."""
        if status in (401, 403):
            variable = self._server.key_variable
            reason = f"it refused the key in {variable}" if variable else f"it needs a key. Put one in {KEY}"
        elif status == 404:
            reason = f'it has no model "{self._model}", or {self._server.url} is not its address'
        elif status == 429:
            reason = "its rate limit or your quota is used up. Try again later"
        elif status < 400:
            reason = "it redirects to another address. If you trust that one, give it instead"
        else:
            reason = "it failed. Its own log may say why"
        return f"{self._server.host} answered HTTP {status}: {reason}."
