//go:build apps

package host

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/require"
)

// cacheDir is where applications are installed.
func cacheDir(t testing.TB) string {
	t.Helper()
	dir := os.Getenv("SEAWALL_APPS_CACHE")
	if dir == "" {
		cache, err := os.UserCacheDir()
		require.NoError(t, err)
		dir = filepath.Join(cache, "seawall-apps")
	}
	dir, err := filepath.Abs(dir)
	require.NoError(t, err)
	require.NoError(t, os.MkdirAll(dir, 0o755))
	return dir
}

// installOnce returns the application's folder in the cache. It calls install
// unless an installation of the same packages has finished there.
func (a *App) installOnce(packages []string, install func(dir string)) string {
	a.t.Helper()
	dir := filepath.Join(cacheDir(a.t), a.Name)
	lock := flock.New(dir + ".lock")
	require.NoError(a.t, lock.Lock())
	defer lock.Close()

	receipt, wanted := filepath.Join(dir, ".installed"), strings.Join(packages, " ")
	if installed, _ := os.ReadFile(receipt); string(installed) != wanted {
		a.t.Logf("installing %s in %s", wanted, dir)
		require.NoError(a.t, os.RemoveAll(dir))
		install(dir)
		require.NoError(a.t, os.WriteFile(receipt, []byte(wanted), 0o644))
	}
	return dir
}

// installer runs a package manager at low priority, in the environment of the test.
func installer(t testing.TB, dir string, command ...string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(dir, 0o755))
	cmd := exec.Command("nice", command...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%q:\n%s", command, output)
}

// fromConda installs packages of conda-forge. The first is the application, as NAME=VERSION.
func (a *App) fromConda(packages ...string) string {
	a.t.Helper()
	dir := a.installOnce(packages, func(dir string) {
		create := []string{"micromamba", "create", "--quiet", "--yes", "--prefix", dir, "--override-channels", "--channel", "conda-forge"}
		installer(a.t, filepath.Dir(dir), append(create, packages...)...)
	})
	_, a.Version, _ = strings.Cut(packages[0], "=")
	a.path = append(a.path, filepath.Join(dir, "bin"))
	return dir
}

// fromNPM installs npm packages. The first is the application, as NAME@VERSION.
func (a *App) fromNPM(packages ...string) string {
	a.t.Helper()
	dir := a.installOnce(packages, func(dir string) {
		installer(a.t, dir, append([]string{"npm", "install", "--prefix", dir, "--no-audit", "--no-fund"}, packages...)...)
	})
	a.Version = packages[0][strings.LastIndex(packages[0], "@")+1:]
	a.path = append(a.path, filepath.Join(dir, "node_modules", ".bin"))
	return dir
}

// fromDebian unpacks Debian packages, the first being the application. They are
// not installed, as that would set up services and web servers for the whole machine.
func (a *App) fromDebian(packages ...string) string {
	a.t.Helper()
	dir := a.installOnce(packages, func(dir string) {
		installer(a.t, dir, append([]string{"apt-get", "download"}, packages...)...)
		for _, name := range packages {
			installer(a.t, dir, "dpkg-deb", "--extract", a.debFile(dir, name), dir)
		}
		relink(a.t, dir)
	})
	a.Version = upstreamVersion(a.Run("dpkg-deb", "--field", a.debFile(dir, packages[0]), "Version"))
	a.path = append(a.path, filepath.Join(dir, "usr", "bin"), filepath.Join(dir, "usr", "sbin"))
	return dir
}

// library matches a dependency on code that runs no service, and has no alternative.
var library = regexp.MustCompile(`^((?:lib|php-|ruby|erlang-|fonts-)[^\s:|]*)[^|]*$`)

// needLibraries installs the libraries that a package in the folder of fromDebian depends on.
func (a *App) needLibraries(dir, name string) {
	a.t.Helper()
	var libraries []string
	for dependency := range strings.SplitSeq(a.Run("dpkg-deb", "--field", a.debFile(dir, name), "Depends"), ", ") {
		if match := library.FindStringSubmatch(dependency); match != nil {
			libraries = append(libraries, match[1])
		}
	}
	NeedDebian(a.t, libraries...)
}

func (a *App) debFile(dir, name string) string {
	a.t.Helper()
	files, err := filepath.Glob(filepath.Join(dir, name+"_*.deb"))
	require.NoError(a.t, err)
	require.Len(a.t, files, 1)
	return files[0]
}

// upstreamVersion drops the epoch and Debian's suffixes from a package's version.
func upstreamVersion(version string) string {
	version = version[strings.Index(version, ":")+1:]
	if end := strings.IndexAny(version, "+-~"); end >= 0 {
		return version[:end]
	}
	return version
}

// relink points each symbolic link of unpacked packages at the unpacked file if there is one, or else at the system's.
func relink(t testing.TB, root string) {
	t.Helper()
	require.NoError(t, filepath.WalkDir(root, func(link string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type() != fs.ModeSymlink {
			return err
		}
		target, err := os.Readlink(link)
		if err != nil {
			return err
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(strings.TrimPrefix(filepath.Dir(link), root), target)
		}
		if _, err := os.Lstat(filepath.Join(root, target)); err == nil {
			target = filepath.Join(root, target)
		}
		if err := os.Remove(link); err != nil {
			return err
		}
		return os.Symlink(target, link)
	}))
}

// NeedDebian installs the interpreters, libraries or tools that are missing from the system.
// Without root it fails with the command to run.
func NeedDebian(t testing.TB, packages ...string) {
	t.Helper()
	var missing []string
	for _, name := range packages {
		if status, _ := exec.Command("dpkg-query", "--show", "--showformat=${db:Status-Status}", name).Output(); string(status) != "installed" {
			missing = append(missing, name)
		}
	}
	if len(missing) == 0 {
		return
	}
	command := append([]string{"apt-get", "install", "--yes", "--no-install-recommends", "-o", "DPkg::Lock::Timeout=600"}, missing...)
	if os.Geteuid() != 0 {
		t.Fatalf("Packages are missing. Run this, then try again:\n\n    sudo %s", strings.Join(command, " "))
	}
	installer(t, cacheDir(t), append([]string{"env", "DEBIAN_FRONTEND=noninteractive"}, command...)...)
}
