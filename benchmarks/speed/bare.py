"""`ringi web`, with a view that only makes three inserts in place of Ringi's routes."""

import json

from django.conf import settings
from django.db import connection, models, transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path
from django.views.decorators.csrf import csrf_exempt

from ringi.commands.boot import boot
from ringi.commands.serve import web

boot()


class Row(models.Model):
    text = models.TextField()

    class Meta:
        app_label = "bare"


@csrf_exempt
def insert(request: HttpRequest) -> HttpResponse:
    text = json.dumps(json.loads(request.body))
    with transaction.atomic():
        ids = [Row.objects.create(text=text).pk for _ in range(3)]
    return JsonResponse({"ids": ids}, status=201)


urlpatterns = [path("api/v1/actions", insert)]

if __name__ == "__main__":
    with connection.schema_editor() as editor:
        editor.create_model(Row)
    settings.ROOT_URLCONF = __name__
    web()
