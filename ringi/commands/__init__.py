"""The `ringi` command. Each subcommand starts Django itself, so `--help` touches nothing."""

import sys

import click
from django.core.exceptions import ImproperlyConfigured, ValidationError
from django.db import DatabaseError

from ringi.commands import audit, people, serve, workspace


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ringi")
def ringi() -> None:
    """Ringi stands between AI agents and the tools that change things."""


for command in (*serve.COMMANDS, *workspace.COMMANDS, people.user, people.token, audit.audit):
    ringi.add_command(command)


def main() -> None:
    try:
        ringi(prog_name="ringi")
    except ValidationError as error:
        sys.exit(f"Error: {' '.join(error.messages)}")
    except DatabaseError as error:
        sys.exit(f"Error: The database can't be used: {error}")
    except (ImproperlyConfigured, OSError) as error:
        sys.exit(f"Error: {error}")
