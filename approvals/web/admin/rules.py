"""The permission table."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from approvals.web.admin.gate import admin_page
from approvals.web.frame import reader
from approvals.workspace import drafts


@admin_page
def index(request: HttpRequest) -> HttpResponse:
    return render(request, "admin/rules.html", {"rules": drafts.working(reader(request)).rules})
