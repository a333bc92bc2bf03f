from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("audit", "0002_append_only"),
    ]

    operations = [
        migrations.CreateModel(
            name="Verification",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("at", models.DateTimeField(null=True)),
                ("milliseconds", models.BigIntegerField(default=0)),
                ("events", models.BigIntegerField(default=0)),
                ("fault", models.TextField(blank=True)),
                ("mac", models.TextField(blank=True)),
                ("lease_until", models.DateTimeField(null=True)),
            ],
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["name", "at"], name="events_by_name"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["actor", "at"], name="events_by_actor"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["tool", "at"], name="events_by_tool"),
        ),
    ]
