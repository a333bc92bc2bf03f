from django.urls import URLPattern, path

from approvals.web.admin import cases, draft, freeze, notifications, people, rules, tokens, versions

urlpatterns: list[URLPattern] = [
    path("rules", rules.index, name="rules"),
    path("draft", draft.review, name="draft"),
    path("rules/edit", rules.rule, name="rule"),
    path("tests", cases.index, name="tests"),
    path("tests/add/<uuid:id>", cases.add, name="add-test"),
    path("versions", versions.index, name="versions"),
    path("versions/<int:number>", versions.show, name="version"),
    # (2) overview, tools, agents, try
    path("notifications", notifications.index, name="notifications"),
    path("freeze", freeze.page, name="freeze"),
    path("people", people.index, name="people"),
    path("people/new", people.add, name="add-person"),
    path("people/groups", people.groups, name="groups"),
    path("people/<int:id>", people.show, name="person"),
    path("tokens", tokens.index, name="tokens"),
    path("tokens/<int:id>/revoke", tokens.revoke, name="revoke-token"),
]
