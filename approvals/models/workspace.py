from django.db import models
from django.utils import timezone

from audit.fields import ExactJSONField


class WorkspaceVersion(models.Model):
    """All tools, agents and rules as of one save. The highest number is in force."""

    number = models.PositiveIntegerField(primary_key=True)
    at = models.DateTimeField(default=timezone.now)
    author = models.TextField()
    in_browser = models.BooleanField(default=False)
    changes = ExactJSONField(default=list)  # The verb, kind and name of each.
    content = ExactJSONField()
    hash = models.TextField(db_index=True)


class AppliedSection(models.Model):
    """The version at which a file last set a section. What differs since was set in the browser."""

    name = models.TextField(primary_key=True)
    number = models.PositiveIntegerField()
