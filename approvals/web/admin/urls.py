from django.urls import URLPattern

urlpatterns: list[URLPattern] = [
    # (1) rules, draft, versions
    # (2) overview, tools, agents, try
    # (4) notifications
    # (5) people, tokens, freeze, audit
]
