import uuid

from django.db import migrations, models

import audit.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Event",
            fields=[
                ("seq", models.BigAutoField(primary_key=True, serialize=False)),
                ("nonce", models.UUIDField(default=uuid.uuid4, unique=True)),
                ("at", models.DateTimeField(db_index=True)),
                ("name", models.TextField()),
                ("actor_kind", models.TextField()),
                ("actor", models.TextField()),
                ("run_id", models.UUIDField(null=True)),
                ("action_id", models.UUIDField(db_index=True, null=True)),
                ("tool", models.TextField(blank=True)),
                ("details", audit.fields.ExactJSONField()),
                ("mac", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Seal",
            fields=[
                ("number", models.BigIntegerField(primary_key=True, serialize=False)),
                ("at", models.DateTimeField()),
                ("seqs", audit.fields.ExactJSONField()),
                ("marks", audit.fields.ExactJSONField()),
                ("through", models.BigIntegerField()),
                ("awaited", audit.fields.ExactJSONField()),
                ("hash", models.TextField()),
                ("signature", models.TextField()),
            ],
        ),
    ]
