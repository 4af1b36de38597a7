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
// tokens, OAuth Toolkit at /o/ and django-otp. The page /broken/ raises an error.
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
    "oauth2_provider",
    "rest_framework",
    "rest_framework.authtoken",
])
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
call_command("migrate", verbosity=0)
User.objects.create_superuser(%q, "ada@example.com", %q)`, User, app.Password))
	app.serve("/admin/login/", debianPython, "manage.py", "runserver", "--noreload", fmt.Sprintf("127.0.0.1:%d", app.Port))
	return app
}

// DjangoShell runs Python code in the Django project, and returns what it prints.
func DjangoShell(app *App, code string) string {
	app.t.Helper()
	return app.Run(debianPython, "manage.py", "shell", "--command", code)
}
