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
    from audit import chain, verification

    found = verification.run()
    if isinstance(found, chain.Tampered):
        raise click.ClickException(f"The audit log does not verify. {found}")
    click.echo(
        f"The audit log verifies: {found.events:,} events, {found.sealed:,} of them in a chain of"
        f" {found.seals:,} seals."
    )


@audit.command()
@click.option("--since", metavar="WHEN", help="An ISO 8601 day or time; UTC unless it has a zone.")
@click.option("--until", metavar="WHEN", help="Likewise. A day is included whole.")
@click.option("--actor", metavar="NAME", help="What this person or agent did.")
@click.option("--tool", metavar="NAME")
@click.option("--rule", metavar="NAME", help="Actions under this rule, and changes to it.")
@click.option("--format", type=click.Choice(["jsonl", "csv"]), default="jsonl", show_default=True)
def export(format: str, **given: str | None) -> None:
    """Write the log to standard output, oldest first."""
    boot()
    from approvals.models import trail
    from audit import chain, search
    from audit.export import FORMATS

    filters = search.Filters(given)
    for name, errors in filters.errors.items():
        raise click.BadParameter(str(errors[0]), param_hint=f"--{name}")
    lines = trail.lines(filters.events().order_by("seq"))
    try:
        for text in FORMATS[format](lines):
            click.echo(text.encode(), nl=False)
    except chain.GARBLED:
        message = "An event can't be read, so the export is cut short. Run `ringi audit verify`."
        raise click.ClickException(message) from None
