"""The lists of actions: those that wait for a person, and those that no longer do."""

from datetime import UTC, datetime
from uuid import UUID

from django import forms
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from approvals.models import Action, Decision, Status, User, access
from approvals.web.frame import PAGE_SIZE, page_of, reader, waiting_for

TABS = {
    "decided": (_("Reviewed"), Q(verdict="approval") & ~Q(status=Status.PENDING)),
    "approved": (_("Not started"), Q(status=Status.APPROVED)),
    "denied": (_("Denied"), Q(status=Status.DENIED)),
    "all": (_("All"), Q()),
}


class OnScreen(forms.Form):
    """What a refresh says of the page that it is for, so that no row has to move."""

    rows = forms.CharField(required=False, max_length=33 * PAGE_SIZE)
    # A Unix time, given only if there are other pages, whose rows are not new.
    since = forms.FloatField(required=False, min_value=0, max_value=2**33)

    def clean_rows(self) -> list[UUID]:
        try:
            return [UUID(id) for id in self.cleaned_data["rows"].split()]
        except ValueError:
            raise forms.ValidationError("These are not ids.") from None


def _my_vote(person: User) -> Exists:
    return Exists(
        Decision.objects.filter(action=OuterRef("pk"), digest=OuterRef("digest"), by=person)
    )


def _queue(person: User) -> QuerySet[Action]:
    """Unknown outcomes first, as nothing but a person will ever end them."""
    return waiting_for(person).order_by("-status", "expires_at", "id")


def next_for(person: User) -> Action | None:
    """The most urgent request that still needs this person's vote."""
    unvoted = _queue(person).filter(
        access.routed_to(person),
        ~_my_vote(person),
        status=Status.PENDING,
        expires_at__gt=timezone.now(),
    )
    return next((each for each in unvoted[:PAGE_SIZE] if access.may_approve(person, each)), None)


@require_safe
@login_required
def inbox(request: HttpRequest) -> HttpResponse:
    person, on_screen, now = reader(request), OnScreen(request.GET), timezone.now()
    if not on_screen.is_valid():
        raise BadRequest
    visible, queue = access.visible_actions(person), _queue(person)
    page = page_of(request, queue.values_list("pk", flat=True))
    ids, since, new = on_screen.cleaned_data["rows"], on_screen.cleaned_data["since"], 0
    if ids:
        later = queue.filter(changed_at__gt=datetime.fromtimestamp(since or 0, UTC))
        new = later.exclude(pk__in=ids).count()
    else:
        ids, since = list(page), now.timestamp() if page.has_other_pages() else None
    found = visible.annotate(has_my_vote=_my_vote(person)).in_bulk(ids)
    refresh = {"page": page.number, "rows": " ".join(id.hex for id in ids), "since": since or ""}
    context = {
        "rows": [found[id] for id in ids if id in found],
        "new": new,
        "page": page,
        "not_started": visible.filter(status=Status.APPROVED).count(),
        "refresh_url": reverse("inbox", query=refresh),
    }
    return render(request, "actions/inbox.html", context)


@require_safe
@login_required
def history(request: HttpRequest) -> HttpResponse:
    show = request.GET.get("show", "decided")
    if show not in TABS:
        raise BadRequest
    actions = access.visible_actions(reader(request)).filter(TABS[show][1])
    context = {
        "page": page_of(request, actions.order_by("-changed_at", "id")),
        "tabs": [(name, label) for name, (label, _which) in TABS.items()],
        "show": show,
    }
    return render(request, "actions/history.html", context)
