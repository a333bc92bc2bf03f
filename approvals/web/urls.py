from django.http import HttpResponse
from django.urls import path

urlpatterns = [path("actions/<uuid:id>", lambda request, id: HttpResponse(), name="action")]
