package protocol_test

import (
	"bufio"
	"flag"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/protocol"
)

var update = flag.Bool("update", false, "rewrite the replies of the conformance transcripts")

var imageData = regexp.MustCompile(`"data":"[^"]*"`)

// TestConformance replays spec/conformance, whose format spec/README.md describes.
func TestConformance(t *testing.T) {
	files, err := filepath.Glob("../spec/conformance/*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			want, err := os.ReadFile(file)
			require.NoError(t, err)
			got := replay(t, string(want))
			if *update {
				require.NoError(t, os.WriteFile(file, []byte(got), 0o644))
				return
			}
			assert.Equal(t, string(want), got)
		})
	}
}

func replay(t *testing.T, transcript string) string {
	site, server := agenttest.NewSite(t), agenttest.New(t, protocol.Config{}).Server
	in, requests := io.Pipe()
	replies, out := io.Pipe()
	served := make(chan error)
	go func() { served <- server.ServeStdio(t.Context(), in, out) }()
	lines := bufio.NewReader(replies)
	var got strings.Builder
	for line := range strings.Lines(transcript) {
		kind, rest, _ := strings.Cut(line, " ")
		if kind != "<" {
			got.WriteString(line)
		}
		switch kind {
		case "page":
			path, body, _ := strings.Cut(rest, " ")
			site.Page(path, body)
		case ">":
			_, err := io.WriteString(requests, strings.ReplaceAll(rest, "$SITE", site.URL))
			require.NoError(t, err)
			if gjson.Valid(rest) && !gjson.Get(rest, "id").Exists() {
				continue
			}
			reply, err := lines.ReadString('\n')
			require.NoError(t, err)
			got.WriteString("< " + imageData.ReplaceAllLiteralString(strings.ReplaceAll(reply, site.URL, "$SITE"), `"data":"$IMAGE"`))
		}
	}
	require.NoError(t, requests.Close())
	require.NoError(t, <-served)
	return got.String()
}
