"""The address of an OpenAI-compatible server, and the key that it may be sent."""

import ipaddress
import os
from dataclasses import dataclass
from urllib.parse import urlsplit

from stance_core.errors import InputError

KEY, OPENAI_KEY = "STANCE_API_KEY", "OPENAI_API_KEY"
_EXAMPLE = "such as http://localhost:11434/v1"


@dataclass(frozen=True)
class Server:
    url: str

    @classmethod
    def at(cls, url: str) -> "Server":
        """The errors do not repeat the address, which may hold a secret."""
        try:
            parts = urlsplit(url.strip())
            is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_valid = False
        if not is_valid:
            raise InputError(f"Expected the address of an OpenAI-compatible server, {_EXAMPLE}.")
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise InputError(
                f"The server's address is recorded, so it may hold no password, ? or #. Put a key in {KEY}."
            )
        path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        return cls(parts._replace(path=path).geturl())

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc

    @property
    def is_local(self) -> bool:
        name = urlsplit(self.url).hostname or ""
        try:
            return ipaddress.ip_address(name).is_loopback
        except ValueError:
            return name == "localhost"

    @property
    def is_openai(self) -> bool:
        """Whether it is the server that the user's OPENAI_ variables are meant for."""
        meant = urlsplit(os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com")
        return urlsplit(self.url)[:2] == meant[:2]

    @property
    def key_variable(self) -> str | None:
        """The environment variable whose key is sent. OpenAI's goes to no other party."""
        names = (KEY, OPENAI_KEY) if self.is_openai or self.is_local else (KEY,)
        return next((name for name in names if os.environ.get(name, "").strip()), None)

    @property
    def described(self) -> str:
        if self.is_local:
            return f"{self.host}, on this computer"
        unencrypted = "" if self.url.startswith("https") else " and unencrypted"
        return f"{self.host}, outside this computer{unencrypted}"
