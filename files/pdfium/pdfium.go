// Package pdfium adds PDF support to package files and to the tools built on it. Import it for that effect:
//
//	import _ "github.com/seawall/seawall/files/pdfium"
//
// It runs PDFium as WebAssembly, with no cgo, no access to files and a cap on its memory. Nothing
// is loaded until the first PDF is read. That compiles PDFium, which takes some seconds once: the
// result is kept in the user's cache folder.
package pdfium

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"

	gopdfium "github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/filetext"
)

func init() { filetext.OpenPDF = open }

const (
	memoryPages  = 384 << 20 >> 16 // WebAssembly counts memory in pages of 64 KiB
	maxDocuments = 2               // that are open at once
)

// engine is PDFium, which starts to compile at the first call. A caller that runs out of time leaves it compiling for the next.
var engine = sync.OnceValue(func() *compilation {
	c := &compilation{done: make(chan struct{})}
	fault.Go(func() {
		defer close(c.done)
		c.err = fault.Try(c.run)
	}, nil)
	return c
})

type compilation struct {
	done chan struct{}
	pool gopdfium.Pool
	err  error
}

func (c *compilation) run() (err error) {
	config := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(memoryPages).WithCloseOnContextDone(true)
	if dir, err := os.UserCacheDir(); err == nil {
		if cache, err := wazero.NewCompilationCacheWithDir(filepath.Join(dir, "seawall", "pdfium")); err == nil {
			config = config.WithCompilationCache(cache)
		}
	}
	c.pool, err = webassembly.Init(webassembly.Config{
		MaxTotal: maxDocuments, RuntimeConfig: config, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
	})
	return err
}

// open gives each file a sandbox of its own, which is stopped if ctx ends.
func open(ctx context.Context, file *io.SectionReader) (filetext.PDF, error) {
	c := engine()
	select {
	case <-c.done:
	case <-ctx.Done():
		return nil, fault.New(fault.Timeout, "The PDF reader is still being prepared, which happens once. Try again.")
	}
	if c.err != nil {
		return nil, c.err
	}
	instance, err := c.pool.GetInstanceWithContext(ctx)
	if err != nil {
		return nil, err
	}
	d := &document{instance: instance, file: &lentFile{}, keepAlive: fault.OnDone(ctx, func() { _ = instance.Kill() })}
	d.file.Store(file)
	opened, err := instance.OpenDocument(&requests.OpenDocument{FileReader: io.NewSectionReader(d.file, 0, file.Size()), FileReaderSize: file.Size()})
	if err != nil {
		d.Close()
		if errors.Is(err, pdferrors.ErrPassword) || errors.Is(err, pdferrors.ErrSecurity) {
			return nil, filetext.ErrEncryptedPDF
		}
		return nil, filetext.ErrDamagedPDF
	}
	d.handle = opened.Document
	count, err := instance.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: d.handle})
	if err != nil || count.PageCount == 0 {
		d.Close()
		return nil, filetext.ErrDamagedPDF
	}
	d.pages = count.PageCount
	return d, nil
}
