//go:build apps

package host

import (
	"fmt"
	"testing"
)

// DjangoDatabase is the Django site's SQLite file, for App.SQLite.
const DjangoDatabase = "db.sqlite3"

// debianPython is the interpreter that sees Debian's Python packages.
const debianPython = "/usr/bin/python3"

// Django starts a new Django project in debug mode: the admin site at /admin/, with REST framework's
// tokens, OAuth Toolkit at /o/, django-otp and a small app, "fleet". The page /broken/ raises an error.
func Django(t testing.TB) *App {
	t.Helper()
	app := newApp(t, "django")
	NeedDebian(t, "python3-django", "python3-djangorestframework", "python3-django-oauth-toolkit", "python3-django-otp", "python3-qrcode")
	app.Version = app.Run(debianPython, "-m", "django", "--version")
	app.Run(debianPython, "-m", "django", "startproject", "harbour", ".")
	app.Write("harbour/settings.py", app.Read("harbour/settings.py")+`
LOGIN_URL = "/admin/login/"
INSTALLED_APPS.extend([
    "django_otp",
    "django_otp.plugins.otp_static",
    "django_otp.plugins.otp_totp",
    "fleet",
    "oauth2_provider",
    "rest_framework",
    "rest_framework.authtoken",
])
`)
	app.Write("fleet/__init__.py", "")
	app.Write("fleet/models.py", `
from django.db import models


class Port(models.Model):
    name = models.CharField(max_length=40)

    def __str__(self):
        return self.name


class Ship(models.Model):
    name = models.CharField(max_length=40)
    home_port = models.ForeignKey(Port, models.CASCADE)


class Sailor(models.Model):
    ship = models.ForeignKey(Ship, models.CASCADE)
    name = models.CharField(max_length=40)
`)
	app.Write("fleet/admin.py", `
from django.contrib import admin
from .models import Port, Sailor, Ship


class Crew(admin.TabularInline):
    model = Sailor
    extra = 1


admin.site.register(Port, search_fields=["name"], ordering=["name"])
admin.site.register(Ship, autocomplete_fields=["home_port"], inlines=[Crew])
`)
	app.Write("harbour/urls.py", `
from django.contrib import admin
from django.urls import include, path


def broken(request):
    raise RuntimeError("The tide table is missing")


urlpatterns = [
    path("admin/", admin.site.urls),
    path("broken/", broken),
    path("o/", include("oauth2_provider.urls")),
]
`)
	DjangoShell(app, fmt.Sprintf(`
from django.contrib.auth.models import User
from django.core.management import call_command
call_command("migrate", run_syncdb=True, verbosity=0)
User.objects.create_superuser(%q, "ada@example.com", %q)`, User, app.Password))
	app.serve("/admin/login/", debianPython, "manage.py", "runserver", "--noreload", fmt.Sprintf("127.0.0.1:%d", app.Port))
	return app
}

// DjangoShell runs Python code in the Django project, and returns what it prints.
func DjangoShell(app *App, code string) string {
	app.t.Helper()
	return app.Run(debianPython, "manage.py", "shell", "--command", code)
}
