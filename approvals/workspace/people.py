"""People, their groups, and API tokens."""

import secrets
from collections.abc import Iterable

from django.contrib.auth.models import Group
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from approvals.models import AgentCaller, Caller, Token, User
from audit import log
from audit.log import Actor


@transaction.atomic
def add_person(
    name: str,
    *,
    groups: Iterable[str] = (),
    admin: bool = False,
    password: str | None = None,
    actor: Actor,
) -> User:
    """Raises `ValidationError`. Without a password, the person can't use the sign-in form."""
    person = User(username=name, is_superuser=admin)
    person.set_password(password)
    person.full_clean(validate_unique=False)
    if User.objects.filter(username__iexact=person.username).exists():
        raise ValidationError(f"There is already a person named {name}.")
    person.save()
    for group_name in groups:
        if not 0 < len(group_name) <= 150 or not group_name.isprintable():
            raise ValidationError("A group's name has 1 to 150 printable characters.")
        person.groups.add(Group.objects.get_or_create(name=group_name)[0])
    log.record(
        "user.added", actor, subject=person.username, groups=sorted(person.group_names), admin=admin
    )
    return person


@transaction.atomic
def create_token(owner: Caller, *, actor: Actor) -> str:
    """The token itself, which is not kept."""
    secret = f"ringi_{secrets.token_urlsafe(32)}"
    whose = {"agent": owner.name} if isinstance(owner, AgentCaller) else {"user": owner}
    token = Token.objects.create(hash=Token.hash_of(secret), **whose)
    log.record(
        "token.created", actor, subject=owner.actor.name, kind=owner.actor.kind, token=token.pk
    )
    return secret


@transaction.atomic
def revoke_token(token: Token, *, actor: Actor) -> None:
    if Token.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now()):
        log.record("token.revoked", actor, subject=token.owner.actor.name, token=token.pk)


def identify(secret: str) -> Caller | None:
    tokens = Token.objects.select_related("user").filter(revoked_at=None)
    token = tokens.exclude(user__is_active=False).filter(hash=Token.hash_of(secret)).first()
    return token.owner if token else None
