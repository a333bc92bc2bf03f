"""`python -m ringi_client`. Each subcommand sets `run`, which returns the exit status."""

import argparse
import sys

from ringi_client import _claude_code
from ringi_client._describe import describe, find


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m ringi_client")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    describe = commands.add_parser("describe", help="print a function as a workspace's tool")
    describe.add_argument("function", metavar="MODULE:FUNCTION")
    describe.set_defaults(run=_describe)

    for name, run, help in (
        ("hook", _claude_code.hook, "answer one event of Claude Code's, read from stdin"),
        ("hook-settings", _claude_code.settings, "print the hooks for Claude Code's settings.json"),
    ):
        command = commands.add_parser(name, help=help)
        command.add_argument(
            "--wait",
            type=int,
            default=50,
            choices=range(_claude_code.MAX_WAIT + 1),
            metavar="SECONDS",
            help="how long a held call waits for a person, up to 60 (default: 50)",
        )
        command.set_defaults(run=lambda options, run=run: run(options.wait))

    options = parser.parse_args()
    status: int = options.run(options)
    return status


def _describe(options: argparse.Namespace) -> int:
    try:
        print(describe(find(options.function)), end="")
    except Exception as error:  # Importing runs the user's module, which may raise anything.
        print(f"Can't describe {options.function}: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
