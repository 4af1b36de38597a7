//go:build apps

package tours

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// pictureTools are the Debian packages that read pictures.
var pictureTools = []string{"tesseract-ocr", "zbar-tools", "librsvg2-bin"}

// filtered remembers the runs of filter, as the same logos and icons come up on every page.
var filtered = map[[sha256.Size]byte]func() ([]byte, error){}

// filter pipes a picture through a command.
func filter(input []byte, command ...string) ([]byte, error) {
	key := sha256.Sum256(append([]byte(command[0]), input...))
	if filtered[key] == nil {
		filtered[key] = sync.OnceValues(func() ([]byte, error) { return pipe(input, command) })
	}
	return filtered[key]()
}

func pipe(input []byte, command []string) ([]byte, error) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env = append(os.Environ(), "OMP_THREAD_LIMIT=1")
	cmd.Stdin = bytes.NewReader(input)
	return cmd.Output()
}

// readText returns the text in a picture.
func readText(t testing.TB, picture []byte) string {
	t.Helper()
	text, err := filter(picture, "tesseract", "stdin", "stdout", "--psm", "11", "--dpi", "96")
	require.NoError(t, err)
	return string(text)
}

// readQRCodes returns what the QR codes in a PNG say.
func readQRCodes(t testing.TB, picture []byte) string {
	t.Helper()
	const noneFound = 4
	text, err := filter(picture, "zbarimg", "--quiet", "--raw", "--nodbus", "-Sdisable", "-Sqrcode.enable", "png:-")
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != noneFound {
		require.NoError(t, err)
	}
	return string(text)
}

var (
	// Both have a lower bound on their length, which leaves out most icons.
	base64PNG = regexp.MustCompile(`iVBORw0KGgo[A-Za-z0-9+/]{300,}=*`)
	svgMarkup = regexp.MustCompile(`(?s)<svg\b.*?</svg>`)
)

const shortestQRCodeSVG = 4000

// embeddedQRCodes returns what the QR codes say that a JSON result holds as PNG or SVG data.
func embeddedQRCodes(t testing.TB, result gjson.Result) string {
	t.Helper()
	var said strings.Builder
	eachString(result, func(text string) {
		for _, encoded := range base64PNG.FindAllString(text, -1) {
			picture, err := base64.StdEncoding.DecodeString(encoded)
			if err == nil && bytes.Contains(picture, []byte("IEND")) {
				said.WriteString(readQRCodes(t, picture))
			}
		}
		if decoded, err := base64.StdEncoding.DecodeString(text); err == nil {
			text = string(decoded)
		}
		for _, svg := range svgMarkup.FindAllString(text, -1) {
			if len(svg) < shortestQRCodeSVG {
				continue
			}
			// A match in a script may not be well formed, and is then no picture.
			if picture, err := filter([]byte(svg), "rsvg-convert", "--background-color=white", "--width=600", "--keep-aspect-ratio"); err == nil {
				said.WriteString(readQRCodes(t, picture))
			}
		}
	})
	return said.String()
}

func eachString(value gjson.Result, visit func(string)) {
	if value.Type == gjson.String {
		visit(value.Str)
	}
	if value.Type == gjson.JSON {
		value.ForEach(func(_, member gjson.Result) bool {
			eachString(member, visit)
			return true
		})
	}
}
