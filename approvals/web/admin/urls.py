from django.urls import URLPattern, path

from approvals.web.admin import draft

urlpatterns: list[URLPattern] = [
    path("draft", draft.review, name="draft"),
    # (2) overview, tools, agents, try
    # (4) notifications
    # (5) people, tokens, freeze, audit
]
