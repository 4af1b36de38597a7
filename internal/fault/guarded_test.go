package fault_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// exempt is the code that never runs in an embedder's process, and the file that holds the guards.
var exempt = []string{"examples", "scripts", "internal/e2e", "internal/fault/goroutine.go"}

func TestEveryGoroutineIsGuarded(t *testing.T) {
	project, positions := os.DirFS("../.."), token.NewFileSet()
	packages := map[string][]*ast.File{}
	require.NoError(t, fs.WalkDir(project, ".", func(name string, entry fs.DirEntry, err error) error {
		skip := slices.Contains(exempt, name) || slices.Contains([]string{".git", "testdata", "node_modules"}, path.Base(name))
		switch {
		case err != nil:
			return err
		case skip && entry.IsDir():
			return fs.SkipDir
		case skip || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		source, err := fs.ReadFile(project, name)
		require.NoError(t, err)
		file, err := parser.ParseFile(positions, name, source, parser.SkipObjectResolution)
		packages[path.Dir(name)] = append(packages[path.Dir(name)], file)
		return err
	}))
	require.Contains(t, packages, "internal/chrome/browser")
	for _, files := range packages {
		for _, at := range unguarded(files) {
			t.Errorf("%s: a panic here would end the process; start the work through package fault", positions.Position(at))
		}
	}
}

func TestUnguardedWorkIsFound(t *testing.T) {
	for code, want := range map[string]int{
		`go work()`:                                  1,
		`time.AfterFunc(d, work)`:                    1,
		`context.AfterFunc(ctx, work)`:               1,
		`var wg sync.WaitGroup; wg.Go(f)`:            1,
		`s.running.Go(f)`:                            1,
		`g, _ := errgroup.WithContext(ctx); g.Go(f)`: 1,
		`g, _ := errgroup.WithContext(ctx); g.Go(func() error { return fault.Try(f) })`: 0,
		`fault.AfterFunc(d, work, nil); var g fault.Group; g.Go(f); tab.Go(ctx, 1)`:     0,
	} {
		file, err := parser.ParseFile(token.NewFileSet(), "", "package p; type s struct{ running sync.WaitGroup }; func f() {"+code+"}", 0)
		require.NoError(t, err)
		assert.Len(t, unguarded([]*ast.File{file}), want, code)
	}
}

// unguarded returns the places in a package that start a goroutine or a timer without package fault.
func unguarded(files []*ast.File) (found []token.Pos) {
	groups := map[string]bool{} // the names of WaitGroups and errgroups
	declare := func(name, value ast.Expr) {
		if text := types.ExprString(value); strings.Contains(text, "sync.WaitGroup") || strings.Contains(text, "errgroup.") {
			groups[lastName(name)] = true
		}
	}
	for _, file := range files {
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.Field:
				for _, name := range node.Names {
					declare(name, node.Type)
				}
			case *ast.ValueSpec:
				for _, name := range node.Names {
					declare(name, node.Type)
				}
			case *ast.AssignStmt:
				declare(node.Lhs[0], node.Rhs[0])
			}
		}
	}
	for _, file := range files {
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.GoStmt:
				found = append(found, node.Pos())
			case *ast.CallExpr:
				callee, ok := node.Fun.(*ast.SelectorExpr)
				if !ok {
					continue
				}
				owner := lastName(callee.X)
				if callee.Sel.Name == "AfterFunc" && owner != "fault" || callee.Sel.Name == "Go" && groups[owner] && !callsTry(node) {
					found = append(found, node.Pos())
				}
			}
		}
	}
	return found
}

func lastName(expr ast.Expr) string {
	text := types.ExprString(expr)
	return text[strings.LastIndexByte(text, '.')+1:]
}

func callsTry(root ast.Node) bool {
	for node := range ast.Preorder(root) {
		if call, ok := node.(*ast.CallExpr); ok && types.ExprString(call.Fun) == "fault.Try" {
			return true
		}
	}
	return false
}
