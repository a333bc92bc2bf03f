from django.db import migrations

from audit import guards


class Migration(migrations.Migration):
    dependencies = [("audit", "0001_initial")]

    operations = [migrations.RunPython(lambda _, editor: guards.install(editor.connection))]
