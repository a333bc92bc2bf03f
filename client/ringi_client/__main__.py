"""`python -m ringi_client`. Each subcommand sets `run`, which returns the exit status."""

import argparse
import sys


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m ringi_client")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    describe = commands.add_parser("describe", help="print a function as a workspace's tool")
    describe.add_argument("function", metavar="MODULE:FUNCTION")
    describe.set_defaults(run=_describe)

    options = parser.parse_args()
    status: int = options.run(options)
    return status


def _describe(options: argparse.Namespace) -> int:
    raise NotImplementedError


if __name__ == "__main__":
    sys.exit(main())
