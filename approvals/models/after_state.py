from django.db import models

from audit.fields import ExactJSONField


class AfterState(models.Model):
    """The target as an action left it. It may be large, so it stays out of the action's row.

    Undo needs it exact, so it isn't masked. It is never shown to the agent.
    """

    action = models.OneToOneField(
        "approvals.Action", models.CASCADE, primary_key=True, related_name="after_state"
    )
    content = ExactJSONField()
