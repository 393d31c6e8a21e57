"""The command line. Each command has a module with `add_options(parser)` and `run(options)`.

That module, and Mesa with it, is imported only when the command is asked for.
"""

import argparse
import importlib
import io
import sys
from collections.abc import Sequence
from importlib.metadata import version
from typing import NoReturn

from ..core.parameters import Choice, Number, did_you_mean
from ..core.spelling import on_command_line, spelt
from ..core.usercode import located

COMMANDS = {
    "train": "train one network, without the dashboard",
    "sweep": "run the experiment in a TOML file",
    "library": "list the classic experiments, or run one",
    "replicate": "repeat Wiemeyer's study and write a report",
    "fit": "find delta-network parameters that give target performances",
}


class Parser(argparse.ArgumentParser):
    """Its errors are ours: one line, with a guess at what was meant."""

    def error(self, message: str) -> NoReturn:
        if message.startswith("unrecognized arguments: -"):
            word = message.split()[2].partition("=")[0].lstrip("-")
            hint = did_you_mean(
                {"lr": "learning-rate", "seed": "random-seed"}.get(word, word),
                (name.lstrip("-") for name in self._option_string_actions),
            )
            message += "." + hint.replace(" '", " '--")
        elif message.startswith("unrecognized") and "--target-function" in self._option_string_actions:
            message += ". A task or a table goes after --target-function."
        raise ValueError(message)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and give its exit code."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows is cp1252, which lacks √ and most names' letters
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        _run(list(sys.argv[1:] if arguments is None else arguments))
    except BrokenPipeError:  # whoever read the output has seen enough
        sys.stdout = None
    except (ValueError, OSError) as error:
        cause = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else error
        print(f"nnagents: {cause}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("nnagents: stopped.", file=sys.stderr)
        return 130
    return 0


def _run(arguments: list[str]) -> None:
    common = Parser(add_help=False, allow_abbrev=False)
    common.add_argument(
        "--load",
        action="append",
        default=[],
        metavar="FILE",
        help="a Python file with your own rules, activations, tasks, wirings, protocols or models",
    )
    early, rest = common.parse_known_args(arguments)
    if early.load:
        from ..models.extensions import load_extensions

        for path in early.load:
            load_extensions(path)
    if rest and not rest[0].startswith("-"):
        description = Choice("The command", None, options=COMMANDS).check(rest[0])
        command = importlib.import_module(f".{rest[0]}", __package__)
        parser = Parser(
            prog=f"nnagents {rest[0]}",
            description=f"{description[0].upper()}{description[1:]}.",
            parents=[common],
            allow_abbrev=False,
        )
        command.add_options(parser)
        options = parser.parse_args(rest[1:])
        try:
            with spelt(on_command_line, (action.dest for action in parser._actions if action.option_strings)):
                command.run(options)
        except Exception as error:
            described = located(error, early.load)
            if described != f"{type(error).__name__}: {error}":  # it is about the user's own code
                raise ValueError(described) from error
            raise
    else:
        _open_dashboard(common, rest)


def _open_dashboard(common: Parser, arguments: list[str]) -> None:
    parser = Parser(
        prog="nnagents",
        usage="nnagents [command] [options]",
        description="Neural networks as agent-based models. Without a command, it opens the dashboard.",
        epilog="commands (each has its own --help):\n"
        + "\n".join(f"  {name:<12}{text}" for name, text in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        parents=[common],
    )
    parser.add_argument("--version", action="version", version=version("nnagents"))
    parser.add_argument("--port", help="default: 8765, or any free port if that is taken")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    options = parser.parse_args(arguments)
    port = options.port and Number("--port", None, low=0, high=65535, whole=True).parse(options.port)
    from ..app.server.serving import serve

    serve(port, open_browser=not options.no_browser)
