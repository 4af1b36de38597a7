//go:build apps

package jobs

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seawall/seawall/internal/e2e/apps/host"
)

func TestLibreOffice(t *testing.T) {
	eachLevel(t, host.LibreOffice, func(*job) {}, func(s site) {
		password, key := host.NewPassword(), host.NewPassword()+host.NewPassword()
		s.app.Write("sheet.csv", "Our accounts\n\nSite,Since,Password,Fee\nshop,2031-03-04,"+password+",1284.5\nwiki,,sunflower7,7\n")
		s.app.Write("letter.html", fmt.Sprintf(`<h1>Handover</h1><p>The fee is 1284.5 a year.</p><h2>API key</h2><p>Keep it safe.</p><p>%s</p>
			<h2>Accounts</h2><table width="500"><tr><th>Site<th>User<th>Password<tr><td>shop<td>ada<td>%s<tr><td>wiki<td><td>sunflower7</table>`, key, password))
		for _, c := range []struct{ source, format, file string }{
			{"sheet.csv", "xlsx", "sheet.xlsx"}, {"sheet.csv", "csv:Text - txt - csv (StarCalc):59,34,76", "sheet.csv"},
			{"letter.html", "docx:MS Word 2007 XML", "letter.docx"}, {"letter.html", "pdf", "letter.pdf"},
		} {
			host.Convert(s.app, c.source, c.format)
			s.do("read "+c.file, func(j *job) {
				var text string
				if opened := j.open("/" + c.file); !strings.HasSuffix(c.file, ".pdf") {
					text = j.downloaded(opened, "")
				} else {
					j.finish()
					text = j.Call("browser_page_content", `{}`).Get("content").Str
				}
				for _, kept := range []string{"1284.5", "shop", "wiki", "Password"} {
					assert.Contains(j, text, kept)
				}
				for _, secret := range []string{password, key[:16], "sunflower7"} {
					j.neverHeard(secret)
				}
			})
		}
	})
}
