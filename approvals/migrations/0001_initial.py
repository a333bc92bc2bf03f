import uuid

import django.contrib.auth.models
import django.contrib.auth.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import approvals.models.action
import audit.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("agents", "0001_initial"),
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "A user with that username already exists."},
                        help_text="Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                (
                    "first_name",
                    models.CharField(blank=True, max_length=150, verbose_name="first name"),
                ),
                (
                    "last_name",
                    models.CharField(blank=True, max_length=150, verbose_name="last name"),
                ),
                (
                    "email",
                    models.EmailField(blank=True, max_length=254, verbose_name="email address"),
                ),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                (
                    "date_joined",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="date joined"
                    ),
                ),
                ("oidc_key", models.TextField(blank=True, null=True, unique=True)),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "verbose_name": "user",
                "verbose_name_plural": "users",
                "abstract": False,
            },
            managers=[
                ("objects", django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="Action",
            fields=[
                ("revision", models.PositiveIntegerField(default=1)),
                ("arguments_text", models.TextField()),
                ("secret_paths", audit.fields.ExactJSONField(default=list)),
                ("target", audit.fields.ExactJSONField(null=True)),
                ("before", audit.fields.ExactJSONField(null=True)),
                ("facts", audit.fields.ExactJSONField(null=True)),
                ("scrutiny_data", audit.fields.ExactJSONField(default=dict)),
                ("resolved", audit.fields.ExactJSONField(null=True)),
                ("state_hash", models.TextField(blank=True)),
                ("preview_data", audit.fields.ExactJSONField(null=True)),
                ("rules", audit.fields.ExactJSONField(default=list)),
                ("requirements_data", audit.fields.ExactJSONField(default=list)),
                ("digest", models.TextField()),
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("step", models.PositiveIntegerField(null=True)),
                ("position", models.PositiveIntegerField(null=True)),
                ("agent", models.TextField()),
                ("agent_version", models.TextField()),
                ("tool", models.TextField()),
                ("tool_version", models.TextField(blank=True)),
                ("workspace_version", models.PositiveIntegerField()),
                ("level", models.TextField(blank=True)),
                ("environment", models.TextField(blank=True)),
                ("is_server_run", models.BooleanField(default=False)),
                ("idempotency_key", models.TextField(blank=True)),
                ("request_hash", models.TextField(blank=True)),
                ("retry_key", models.TextField(blank=True)),
                ("declared", audit.fields.ExactJSONField(default=dict)),
                ("stated_reason", models.TextField(blank=True)),
                ("context", models.TextField(blank=True)),
                ("on_behalf_of", models.TextField(blank=True)),
                ("search_text", models.TextField(blank=True)),
                ("salt", models.TextField(default=approvals.models.action.new_salt)),
                ("verdict", models.TextField()),
                (
                    "status",
                    models.TextField(
                        choices=[
                            ("denied", "Denied"),
                            ("pending", "Pending"),
                            ("approved", "Approved"),
                            ("rejected", "Rejected"),
                            ("expired", "Expired"),
                            ("stale", "Stale"),
                            ("cancelled", "Cancelled"),
                            ("running", "Running"),
                            ("succeeded", "Succeeded"),
                            ("failed", "Failed"),
                            ("unknown", "Outcome unknown"),
                        ]
                    ),
                ),
                ("reason", audit.fields.SentenceField(default=str)),
                ("approved_by", audit.fields.ExactJSONField(default=list)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("changed_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField(null=True)),
                ("due_at", models.DateTimeField(null=True)),
                ("read_failures", models.PositiveIntegerField(default=0)),
                ("claim_key", models.TextField(blank=True)),
                ("etag", audit.fields.ExactJSONField(null=True)),
                ("tries", models.PositiveIntegerField(default=0)),
                ("started_at", models.DateTimeField(null=True)),
                ("lease_until", models.DateTimeField(null=True)),
                ("ended_at", models.DateTimeField(null=True)),
                ("result", audit.fields.ExactJSONField(null=True)),
                ("receipt", audit.fields.ExactJSONField(null=True)),
                ("untrusted_at", models.DateTimeField(null=True)),
                ("misfit", audit.fields.SentenceField(default=str)),
                ("settled_by", models.TextField(blank=True)),
                ("contradiction", models.TextField(blank=True)),
                ("erased_at", models.DateTimeField(null=True)),
                (
                    "child",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="agents.run",
                    ),
                ),
                ("groups", models.ManyToManyField(related_name="actions", to="auth.group")),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="actions",
                        to="agents.run",
                    ),
                ),
                (
                    "undoes",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="undos",
                        to="approvals.action",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AppliedSection",
            fields=[
                ("name", models.TextField(primary_key=True, serialize=False)),
                ("number", models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Breaker",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tool", models.TextField(unique=True)),
                ("tool_version", models.TextField()),
                ("failures", models.PositiveIntegerField(default=0)),
                ("open_until", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Freeze",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("agent", models.TextField(blank=True, unique=True)),
                ("by", models.TextField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ("agent",),
            },
        ),
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                ("part", models.TextField(primary_key=True, serialize=False)),
                ("at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Outbox",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("lease_until", models.DateTimeField(null=True)),
                ("is_off", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="RateWindow",
            fields=[
                ("agent", models.TextField(primary_key=True, serialize=False)),
                ("ends_at", models.FloatField()),
                ("used", models.BigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="TargetLock",
            fields=[
                ("target_hash", models.TextField(primary_key=True, serialize=False)),
                ("action_id", models.UUIDField(db_index=True)),
                ("holder", models.UUIDField()),
                ("until", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="WorkspaceVersion",
            fields=[
                ("number", models.PositiveIntegerField(primary_key=True, serialize=False)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("author", models.TextField()),
                ("in_browser", models.BooleanField(default=False)),
                ("changes", audit.fields.ExactJSONField(default=list)),
                ("content", audit.fields.ExactJSONField()),
                ("hash", models.TextField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Draft",
            fields=[
                (
                    "admin",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="draft",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("since", models.PositiveIntegerField()),
                ("edits", audit.fields.ExactJSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="AfterState",
            fields=[
                (
                    "action",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="after_state",
                        serialize=False,
                        to="approvals.action",
                    ),
                ),
                ("content", audit.fields.ExactJSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Grant",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("memberships", audit.fields.ExactJSONField()),
                ("agent", models.TextField()),
                ("tool", models.TextField()),
                ("tool_version", models.TextField()),
                ("target", audit.fields.ExactJSONField(null=True)),
                ("may_differ", audit.fields.ExactJSONField(default=list)),
                ("scope", models.TextField()),
                ("uses", models.PositiveIntegerField()),
                ("uses_left", models.PositiveIntegerField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField()),
                ("revoked_at", models.DateTimeField(null=True)),
                ("revoked_by", models.TextField(blank=True)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="grants",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="grants",
                        to="approvals.action",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "choice",
                    models.TextField(choices=[("approve", "Approve"), ("reject", "Reject")]),
                ),
                ("comment", models.TextField(blank=True)),
                ("digest", models.TextField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "action",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decisions",
                        to="approvals.action",
                    ),
                ),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="decisions",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "grant",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="votes",
                        to="approvals.grant",
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
            },
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            ("status", "Change of status"),
                            ("reminder", "Reminder"),
                            ("test", "Test"),
                        ],
                        default="status",
                    ),
                ),
                (
                    "status",
                    models.TextField(
                        blank=True,
                        choices=[
                            ("denied", "Denied"),
                            ("pending", "Pending"),
                            ("approved", "Approved"),
                            ("rejected", "Rejected"),
                            ("expired", "Expired"),
                            ("stale", "Stale"),
                            ("cancelled", "Cancelled"),
                            ("running", "Running"),
                            ("succeeded", "Succeeded"),
                            ("failed", "Failed"),
                            ("unknown", "Outcome unknown"),
                        ],
                    ),
                ),
                ("revision", models.PositiveIntegerField(null=True)),
                ("deadline", models.DateTimeField(null=True)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "state",
                    models.TextField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("sent", "Sent"),
                            ("needless", "Needless"),
                            ("abandoned", "Abandoned"),
                        ],
                        default="waiting",
                    ),
                ),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now, null=True)),
                ("tries", models.PositiveIntegerField(default=0)),
                ("error", audit.fields.SentenceField(default=str)),
                ("ended_at", models.DateTimeField(null=True)),
                (
                    "action",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notices",
                        to="approvals.action",
                    ),
                ),
                (
                    "outbox",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="notices",
                        to="approvals.outbox",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("revision", models.PositiveIntegerField(default=1)),
                ("arguments_text", models.TextField()),
                ("secret_paths", audit.fields.ExactJSONField(default=list)),
                ("target", audit.fields.ExactJSONField(null=True)),
                ("before", audit.fields.ExactJSONField(null=True)),
                ("facts", audit.fields.ExactJSONField(null=True)),
                ("scrutiny_data", audit.fields.ExactJSONField(default=dict)),
                ("resolved", audit.fields.ExactJSONField(null=True)),
                ("state_hash", models.TextField(blank=True)),
                ("preview_data", audit.fields.ExactJSONField(null=True)),
                ("rules", audit.fields.ExactJSONField(default=list)),
                ("requirements_data", audit.fields.ExactJSONField(default=list)),
                ("digest", models.TextField()),
                ("replaced_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("edited_by", models.TextField(blank=True)),
                (
                    "action",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="revisions",
                        to="approvals.action",
                    ),
                ),
            ],
            options={
                "ordering": ("revision",),
            },
        ),
        migrations.CreateModel(
            name="SavedReason",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="saved_reasons",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
            },
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("hash", models.TextField()),
                ("text", models.TextField()),
                (
                    "action",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="approvals.action",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("hash", models.TextField(unique=True)),
                ("agent", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("last_used_at", models.DateTimeField(null=True)),
                ("revoked_at", models.DateTimeField(null=True)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="action",
            index=models.Index(fields=["run", "status"], name="actions_of_run"),
        ),
        migrations.AddIndex(
            model_name="action",
            index=models.Index(fields=["created_at", "id"], name="actions_by_age"),
        ),
        migrations.AddIndex(
            model_name="action",
            index=models.Index(fields=["-status", "expires_at", "id"], name="actions_by_deadline"),
        ),
        migrations.AddIndex(
            model_name="action",
            index=models.Index(
                condition=models.Q(("status", "pending")), fields=["agent"], name="pending_of_agent"
            ),
        ),
        migrations.AddIndex(
            model_name="action",
            index=models.Index(
                condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="actions_due"
            ),
        ),
        migrations.AddIndex(
            model_name="action",
            index=models.Index(
                condition=models.Q(("untrusted_at__isnull", False)),
                fields=["run", "untrusted_at"],
                name="taint_of_run",
            ),
        ),
        migrations.AddIndex(
            model_name="action",
            index=models.Index(
                condition=models.Q(("untrusted_at__isnull", False)),
                fields=["agent", "untrusted_at"],
                name="taint_of_agent",
            ),
        ),
        migrations.AddConstraint(
            model_name="action",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "status__in",
                        [
                            "denied",
                            "pending",
                            "approved",
                            "rejected",
                            "expired",
                            "stale",
                            "cancelled",
                            "running",
                            "succeeded",
                            "failed",
                            "unknown",
                        ],
                    )
                ),
                name="action_status",
            ),
        ),
        migrations.AddConstraint(
            model_name="action",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("status", "running"), _negated=True),
                    ("lease_until__isnull", False),
                    _connector="OR",
                ),
                name="running_has_a_lease",
            ),
        ),
        migrations.AddConstraint(
            model_name="action",
            constraint=models.UniqueConstraint(
                models.F("agent"),
                models.F("idempotency_key"),
                condition=models.Q(("idempotency_key", ""), _negated=True),
                name="action_key",
            ),
        ),
        migrations.AddConstraint(
            model_name="action",
            constraint=models.UniqueConstraint(
                models.F("retry_key"),
                condition=models.Q(("retry_key", ""), _negated=True),
                name="retry_key",
            ),
        ),
        migrations.AddConstraint(
            model_name="action",
            constraint=models.UniqueConstraint(
                models.F("run"),
                models.F("step"),
                models.F("position"),
                condition=models.Q(("step__isnull", False)),
                name="one_action_a_call",
            ),
        ),
        migrations.AddConstraint(
            model_name="action",
            constraint=models.UniqueConstraint(
                models.F("undoes"),
                condition=models.Q(
                    ("status__in", ("pending", "approved", "running", "unknown", "succeeded")),
                    ("undoes__isnull", False),
                ),
                name="undone_once",
            ),
        ),
        migrations.AddIndex(
            model_name="grant",
            index=models.Index(fields=["agent", "expires_at"], name="grants_of_agent"),
        ),
        migrations.AddConstraint(
            model_name="decision",
            constraint=models.UniqueConstraint(
                condition=models.Q(("grant", None)),
                fields=("action", "by", "digest", "choice"),
                name="one_vote_each",
            ),
        ),
        migrations.AddConstraint(
            model_name="decision",
            constraint=models.UniqueConstraint(
                models.F("action"), models.F("grant"), name="one_use_an_action"
            ),
        ),
        migrations.AddIndex(
            model_name="notice",
            index=models.Index(
                condition=models.Q(("due_at__isnull", False)),
                fields=["outbox", "due_at"],
                name="notices_due",
            ),
        ),
        migrations.AddIndex(
            model_name="notice",
            index=models.Index(fields=["outbox", "ended_at"], name="notices_by_end"),
        ),
        migrations.AddConstraint(
            model_name="revision",
            constraint=models.UniqueConstraint(
                models.F("action"), models.F("revision"), name="revision_number"
            ),
        ),
        migrations.AddConstraint(
            model_name="savedreason",
            constraint=models.UniqueConstraint(
                models.F("person"), models.F("text"), name="one_reason_each"
            ),
        ),
        migrations.AddConstraint(
            model_name="snapshot",
            constraint=models.UniqueConstraint(
                models.F("action"), models.F("hash"), name="snapshot_of_action"
            ),
        ),
        migrations.AddConstraint(
            model_name="token",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("agent", ""), ("user__isnull", False)),
                    models.Q(models.Q(("agent", ""), _negated=True), ("user__isnull", True)),
                    _connector="OR",
                ),
                name="token_has_one_owner",
            ),
        ),
    ]
