from django.db import models

from approvals.models.user import User
from audit.fields import ExactJSONField


class Draft(models.Model):
    """One admin's changes to the workspace that are not yet in force."""

    admin = models.OneToOneField(User, models.PROTECT, primary_key=True, related_name="draft")
    since = models.PositiveIntegerField()  # The oldest workspace version that it was made from.
    edits = ExactJSONField(default=list)
