"""Groups of options that several commands share. Typer reads a command's options from its signature."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature

Command = Callable[..., None]


def with_options(group: Command, without: str = "") -> Callable[[Command], Command]:
    """Add the parameters of `group` to a command. Its `**options` receives those that have a value."""

    def decorate(command: Command) -> Command:
        own = [p for p in signature(command).parameters.values() if p.kind is not Parameter.VAR_KEYWORD]
        added = {name: p for name, p in signature(group).parameters.items() if name not in without.split()}

        @wraps(command)
        def run(**given: object) -> None:
            command(
                **{name: value for name, value in given.items() if value is not None or name not in added}
            )

        vars(run)["__signature__"] = Signature([*own, *added.values()])
        return run

    return decorate
