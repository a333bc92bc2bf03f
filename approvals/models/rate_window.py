from django.db import models


class RateWindow(models.Model):
    """An agent's submissions in the minute that began with the first of them."""

    agent = models.TextField(primary_key=True)
    ends_at = models.FloatField()  # Unix time.
    used = models.BigIntegerField()
