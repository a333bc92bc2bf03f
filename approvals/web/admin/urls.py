from django.urls import URLPattern, path

from approvals.web.admin import draft, freeze, notifications, rules

urlpatterns: list[URLPattern] = [
    path("rules", rules.index, name="rules"),
    path("draft", draft.review, name="draft"),
    # (2) overview, tools, agents, try
    path("notifications", notifications.index, name="notifications"),
    path("freeze", freeze.page, name="freeze"),
    # (5) people, tokens, audit
]
