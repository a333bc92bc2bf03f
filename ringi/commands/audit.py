"""Checking and reading the audit log."""

import click

from ringi.commands.boot import boot


@click.group()
def audit() -> None:
    """The audit log."""


@audit.command()
def verify() -> None:
    """Check every event and the chain. Exits 1, naming the first bad event."""
    boot()
    from audit import chain

    try:
        found = chain.verify()
    except chain.Tampered as error:
        raise click.ClickException(f"The audit log does not verify. {error}") from None
    click.echo(
        f"The audit log verifies: {found.events:,} events, {found.sealed:,} of them in a chain of"
        f" {found.seals:,} seals."
    )


@audit.command()
def export() -> None:
    """Write the log to standard output as JSON Lines, oldest first."""
    boot()
    from approvals.models import trail
    from audit import chain, values
    from audit.models import Event

    try:
        for line in trail.lines(Event.objects.order_by("seq")):
            click.echo(values.dump(line, escaped=True))
    except chain.GARBLED:
        message = "An event can't be read, so the export is cut short. Run `ringi audit verify`."
        raise click.ClickException(message) from None
