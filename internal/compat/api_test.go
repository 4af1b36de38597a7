package compat

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "add what is new to the baseline; nothing is ever taken out")

const module = "github.com/seawall/seawall"

// layers are the packages that matter to the design, from the top down.
var layers = []string{
	"cmd/seawall", "protocol", "internal/server/tools", "internal/server/dispatch", "internal/server/sessions", "internal/server/seal",
	"internal/knowledge", "internal/flow", "internal/watch", "files", "capture", "internal/chrome/record", "internal/chrome/shot", "a11y", "internal/chrome/act", "tabs", "internal/edge",
	"internal/chrome/read", "internal/chrome/browser", "internal/page/signs", "internal/page/view", "internal/page", "har", "internal/harfile", "firewall", "internal/redact", "spec",
}

func run(t *testing.T, args ...string) string {
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = "../..", os.Stderr
	out, err := cmd.Output()
	require.NoError(t, err)
	return string(out)
}

func TestImportsPointDown(t *testing.T) {
	for i, layer := range layers {
		imported := strings.Fields(run(t, "list", "-deps", "./"+layer))
		for _, above := range layers[:i] {
			assert.False(t, slices.Contains(imported, module+"/"+above), "%s imports %s", layer, above)
		}
		if i >= slices.Index(layers, "internal/page/view") {
			assert.NotRegexp(t, `go-rod|modelcontextprotocol`, strings.Join(imported, " "), "%s must know no browser and no MCP", layer)
		}
	}
}

// A built-in tool is an embedder's tool: it can reach nothing raw.
func TestToolsImportOnlyTheEdge(t *testing.T) {
	allowed := []string{
		"tabs", "a11y", "capture", "files", "spec", "internal/knowledge", "internal/flow", "internal/clip", "internal/jsonsize",
		"internal/server/dispatch", "internal/server/seal", "internal/server/sessions",
	}
	imports := strings.Fields(run(t, "list", "-f", `{{join .Imports " "}}`, "./internal/server/tools"))
	require.Contains(t, imports, module+"/tabs")
	for _, path := range imports {
		if standard := !strings.Contains(path, "."); standard {
			assert.NotContains(t, []string{"reflect", "unsafe"}, path)
		} else {
			assert.Contains(t, allowed, strings.TrimPrefix(path, module+"/"))
		}
	}
}

// keep fails for each line of a baseline that no longer holds, and for each new one that it lacks.
func keep(t *testing.T, path string, now []string) {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	released := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range released {
		assert.True(t, slices.Contains(now, line), "this was released, and must stay: %s", line)
	}
	all := slices.Compact(slices.Sorted(slices.Values(append(now, released...))))
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o644))
		return
	}
	for _, line := range now {
		assert.True(t, slices.Contains(released, line), "this is new; if it is to stay for good, run `make generate`: %s", line)
	}
}

func TestGoAPI(t *testing.T) {
	exports := map[string]string{}
	for line := range strings.Lines(run(t, "list", "-deps", "-export", "-f", "{{.ImportPath}} {{.Export}}", "./...")) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[path] = file
	}
	load := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	var api []string
	for path := range exports {
		if !strings.HasPrefix(path, module) || strings.Contains(path, "/internal/") || strings.Contains(path, "/cmd/") {
			continue
		}
		pkg, err := load.Import(path)
		require.NoError(t, err)
		for _, name := range pkg.Scope().Names() {
			if token.IsExported(name) {
				api = append(api, describe(pkg.Scope().Lookup(name))...)
			}
		}
	}
	for _, line := range api {
		assert.NotRegexp(t, `internal/|go-rod`, line, "an exported name may not hand out a raw type")
	}
	keep(t, "testdata/api.txt", api)
}

// describe gives one line for each thing about an object that a program can rely on.
func describe(object types.Object) []string {
	name := object.Pkg().Name() + "." + object.Name()
	if constant, ok := object.(*types.Const); ok {
		return []string{fmt.Sprintf("%s const %s = %s", name, typeName(object.Type()), constant.Val().ExactString())}
	}
	if _, ok := object.(*types.TypeName); !ok {
		return []string{name + " " + typeName(object.Type())}
	}
	var lines []string
	if fields, ok := object.Type().Underlying().(*types.Struct); ok {
		lines = append(lines, name+" struct")
		for field := range fields.Fields() {
			if field.Exported() {
				lines = append(lines, name+"."+field.Name()+" "+typeName(field.Type()))
			}
		}
	} else { // an interface is one line, since a method more is a break too
		lines = append(lines, name+" type "+typeName(object.Type().Underlying()))
	}
	for receiver, of := range map[string]types.Type{name: object.Type(), "*" + name: types.NewPointer(object.Type())} {
		for method := range types.NewMethodSet(of).Methods() {
			onValue := types.NewMethodSet(object.Type()).Lookup(object.Pkg(), method.Obj().Name()) != nil
			if method.Obj().Exported() && onValue == (receiver == name) {
				lines = append(lines, "("+receiver+")."+method.Obj().Name()+" "+typeName(method.Type()))
			}
		}
	}
	return lines
}

// typeName leaves out the names of parameters, which may change.
func typeName(t types.Type) string { return movedTypes.Replace(bareTypeName(t)) }

// movedTypes names a type that has moved by its released name, which is now an alias of it.
var movedTypes = strings.NewReplacer(
	"tabs.SecretKind", "protocol.SecretKind", "tabs.SecretSource", "protocol.SecretSource", "tabs.Provider", "protocol.Provider",
)

func bareTypeName(t types.Type) string {
	if signature, ok := t.(*types.Signature); ok {
		bare := func(tuple *types.Tuple) *types.Tuple {
			var vars []*types.Var
			for v := range tuple.Variables() {
				vars = append(vars, types.NewVar(token.NoPos, nil, "", v.Type()))
			}
			return types.NewTuple(vars...)
		}
		t = types.NewSignatureType(nil, nil, nil, bare(signature.Params()), bare(signature.Results()), signature.Variadic())
	}
	return types.TypeString(t, func(p *types.Package) string { return strings.TrimPrefix(p.Path(), module+"/") })
}

func TestCommandLine(t *testing.T) {
	binary := t.TempDir() + "/seawall"
	run(t, "build", "-o", binary, "./cmd/seawall")
	help := func(command string) string {
		out, err := exec.Command(binary, append(strings.Fields(command), "--help")...).Output()
		require.NoError(t, err)
		return string(out)
	}
	var lines []string
	for _, command := range regexp.MustCompile(`(?m)^  ([a-z]+(?: [a-z]+)?)(?: [-<\[].*)?$`).FindAllStringSubmatch(help(""), -1) {
		for _, word := range regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[a-z-]+)|(\$SEAWALL_\w+)`).FindAllStringSubmatch(help(command[1]), -1) {
			lines = append(lines, command[1]+" "+word[1]+word[2])
		}
	}
	keep(t, "testdata/flags.txt", lines)
}
