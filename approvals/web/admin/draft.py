"""The page on which a draft is reviewed and saved."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from approvals.web.admin.gate import admin_page


@admin_page
def review(request: HttpRequest) -> HttpResponse:
    return render(request, "admin/base.html")
