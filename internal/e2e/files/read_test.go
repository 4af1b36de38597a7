package files_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"github.com/seawall/seawall/internal/e2e/agenttest"
)

func TestTextFiles(t *testing.T) {
	t.Parallel()
	u := visit(agenttest.Shared(t))
	pem := "-----BEGIN " + "PRIVATE KEY-----\n{S}{S}\n-----END " + "PRIVATE KEY-----\n"
	for name, c := range map[string]struct{ body, want string }{
		"app.env":            {"\ufeffPORT=8080\r\nDB_PASSWORD={S}\r\n", "PORT=8080\nDB_PASSWORD=[REDACTED]\n"},
		"words.env":          {"DB_PASSWORD=sunshine\nMODE=sunny\n", "DB_PASSWORD=[REDACTED]\nMODE=sunny\n"},
		"app.json":           {`{"id":"{K}","client_secret":"{S}"}`, `{"id":"{K}","client_secret":"[REDACTED]"}`},
		"app.yaml":           {"order: {K}\ndb:\n  password: {S}\n", "order: {K}\ndb:\n  password: [REDACTED]\n"},
		"app.xml":            {`<?xml version="1.0"?><a><order>{K}</order><apiKey>{S}</apiKey></a>`, `<?xml version="1.0"?><a><order>{K}</order><apiKey>[REDACTED]</apiKey></a>`},
		"page.html":          {`<h1>Order {K}</h1><h2>Your token</h2><p>{S}</p><script>go()</script>`, "# Order {K}\n\n## Your token\n\n[REDACTED]"},
		"recovery-codes.txt": {"8f3k2-q9x7w\nm4t8z-1c6vb\n", "[REDACTED]\n[REDACTED]\n"},
		"api-key.txt":        {"{S}\n", "[REDACTED]\n"},
		"order.txt":          {"{K}\n", "{K}\n"},
		"id_ed25519":         {pem, "[REDACTED]"},
		"client.p12":         {"0\x82\x01\x00{S}", "[REDACTED]"},
		"one-column.csv":     {"password\nsunshine\n{S}\n", "password\n[REDACTED]\n[REDACTED]\n"},
		"empty.txt":          {"", ""},
	} {
		secret := agenttest.Token()
		fill := strings.NewReplacer("{S}", secret, "{K}", "ord-"+agenttest.Token()).Replace
		assert.Equal(t, fill(c.want), u.read(u.download(name, fill(c.body))), name)
		assert.NotContains(t, u.Heard(), secret, name)
	}
}

func TestATableReadsTheSameHoweverItWasSaved(t *testing.T) {
	t.Parallel()
	u := visit(agenttest.Shared(t))
	const clean = "Name,Passwort,Preis\nJörg,sonnenblume,\"1,50\"\n\"Ada\nL.\",\"a \"\"b\"\"\",2\n"
	const want = "Name,Passwort,Preis\nJörg,[REDACTED],\"1,50\"\n\"Ada\nL.\",\"[REDACTED]\",2\n"
	with := func(delimiter string) string {
		return strings.ReplaceAll(strings.ReplaceAll(clean, ",", delimiter), "\"1"+delimiter+"50\"", "1,50")
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(with("\t"))
	require.NoError(t, err)
	for name, body := range map[string]string{
		"clean.csv": clean, "excel.csv": "\ufeff" + strings.ReplaceAll(with(";"), "\n", "\r\n"), "sep.csv": "sep=;\n" + with(";"),
		"tabs.tsv": with("\t"), "unicode.csv": utf16, "mac.csv": strings.ReplaceAll(clean, "\n", "\r"),
	} {
		assert.Equal(t, want, u.read(u.download(name, body)), name)
	}
	assert.Equal(t, "Export vom Mai,,\n,,\n"+want, u.read(u.download("title.csv", "Export vom Mai;;\n;;\n"+with(";"))))
	assert.Equal(t, "Export vom Mai\n"+want, u.read(u.download("bare-title.csv", "Export vom Mai\n\n"+with(";"))))
}

func TestALongTableIsLearnedWholeAndJudgedInEveryPart(t *testing.T) {
	t.Parallel()
	u, last := visit(agenttest.Shared(t)), agenttest.Token()
	var table strings.Builder
	table.WriteString("Staff list\nid,note,password\n0,was " + last + ",\n")
	const rows = 30_000
	for i := 1; i < rows; i++ {
		fmt.Fprintf(&table, "%d,a note about the harbour,tulip\n", i)
	}
	fmt.Fprintf(&table, "%d,the last,%s\n", rows, last)
	text := u.read(u.download("staff.csv", table.String()))
	assert.Equal(t, rows-1, strings.Count(text, "a note about the harbour,[REDACTED]\n"))
	assert.Contains(t, text, "\n0,was [REDACTED],\n")
	assert.Equal(t, 3, strings.Count(text, "id,note,password\n"), "each part has the header")

	u.Open(u.site.Page("/", "<p>Seen "+last+" today</p>"))
	assert.Equal(t, "Seen [REDACTED] today", u.Text())
}

func TestOfficeFiles(t *testing.T) {
	t.Parallel()
	u, secret := visit(agenttest.Shared(t)), agenttest.Token()
	book := excelize.NewFile()
	_, err := book.NewSheet("Logins")
	require.NoError(t, err)
	require.NoError(t, book.SetSheetRow("Sheet1", "A1", &[]any{"Item", "Total"}))
	require.NoError(t, book.SetSheetRow("Sheet1", "A2", &[]any{"Rope", 12.5}))
	require.NoError(t, book.SetSheetRow("Logins", "A1", &[]any{"Our accounts"}))
	require.NoError(t, book.SetSheetRow("Logins", "A3", &[]any{"Site", "Password", "Note"}))
	require.NoError(t, book.SetSheetRow("Logins", "A4", &[]any{"shop", "sunflower"}))
	require.NoError(t, book.SetSheetVisible("Logins", false))
	var file bytes.Buffer
	require.NoError(t, book.Write(&file))
	assert.Equal(t, "## Sheet1\n\nItem,Total\nRope,12.5\n\n## Logins\n\nOur accounts\n\nSite,Password,Note\nshop,[REDACTED],\n", u.read(u.download("book.xlsx", file.String())))

	cell := func(text string) string { return "<w:tc><w:p><w:r><w:t>" + text + "</w:t></w:r></w:p></w:tc>" }
	document := `<w:document xmlns:w="w"><w:body><w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:t>Handover &lt;b&gt;</w:t></w:r></w:p>` +
		`<w:p><w:r><w:t>The API key is </w:t></w:r><w:r><w:t>` + secret[:9] + `</w:t></w:r><w:r><w:t>` + secret[9:] + `</w:t></w:r></w:p>` +
		`<w:tbl><w:tr>` + cell("Site") + cell("User") + cell("Password") + `</w:tr><w:tr>` + cell("shop") + cell("ada") + cell("sunflower") + `</w:tr></w:tbl></w:body></w:document>`
	name := u.download("notes.docx", zipOf(t, "[Content_Types].xml", "", "word/document.xml", document))
	assert.Equal(t, "# Handover &lt;b&gt;\n\nThe API key is [REDACTED]\n\n| Site | User | Password |\n|---|---|---|\n| shop | ada | [REDACTED] |", u.read(name))
	u.Fail("invalid_arguments", "browser_read_file", `{"name":"notes.docx/word/document.xml"}`)
}

func TestArchives(t *testing.T) {
	t.Parallel()
	u := visit(agenttest.Shared(t))
	nested := zipOf(t, "d.txt", "too deep")
	for _, name := range []string{"c.zip", "b.zip"} {
		nested = zipOf(t, name, nested, "x.txt", "found")
	}
	u.download("export.zip", zipOf(t, "etc/app.env", "TOKEN="+agenttest.Token(), "../up.txt", "up", "a.zip", nested))
	assert.Contains(t, u.read("export.zip"), "- etc/app.env (30 bytes)\n- ../up.txt (2 bytes)\n")
	assert.Equal(t, "TOKEN=[REDACTED]", u.read("export.zip/etc/app.env"))
	assert.Equal(t, "up", u.read("export.zip/../up.txt"))
	assert.Equal(t, "found", u.read("export.zip/a.zip/b.zip/x.txt"))
	u.Fail("limit", "browser_read_file", `{"name":"export.zip/a.zip/b.zip/c.zip/d.txt"}`)
	u.Fail("not_found", "browser_read_file", `{"name":"export.zip/etc/app"}`)
}

func TestAFileThatCannotBeReadSaysWhy(t *testing.T) {
	t.Parallel()
	u, whole := visit(agenttest.Shared(t)), zipOf(t, "a.txt", "text")
	// In the archive's directory, the flags are at offset 8 and the unpacked size at 24.
	patched := func(offset int, value string) string {
		at := strings.Index(whole, "PK\x01\x02") + offset
		return whole[:at] + value + whole[at+len(value):]
	}
	for _, c := range []struct{ name, body, member, code, cause string }{
		{"cut.zip", whole[:len(whole)-9], "", "not_actionable", "damaged"},
		{"locked.zip", patched(8, "\x09"), "/a.txt", "not_actionable", "encrypted"},
		{"bomb.zip", patched(24, "\x00\x00\x00\x70"), "/a.txt", "limit", "256 MiB"},
		{"liar.zip", patched(24, "\x01"), "/a.txt", "not_actionable", "damaged"},
		{"locked.xlsx", "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\x00", "", "not_actionable", "encrypted"},
		{"cut.pdf", "%PDF-1.4\n1 0 obj\n<<", "", "not_actionable", "damaged"},
		{"photo.png", "\x89PNG\r\n\x1a\n\x00", "", "not_actionable", "image/png"},
		{"legacy.csv", "Usuario;Contrase\xf1a\nada;girasol\n", "", "not_actionable", "Windows-1252"},
		{"quote.csv", "user,note,password\nada,\"oops,one\nbob,x,two\n", "", "not_actionable", "line 2"},
		{"wide.csv", "a,b\n" + strings.Repeat("x", 2<<20), "", "limit", "1 MiB"},
	} {
		assert.Contains(t, u.Fail(c.code, "browser_read_file", `{"name":%q}`, u.download(c.name, c.body)+c.member), c.cause, c.name)
	}
}
