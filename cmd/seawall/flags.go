package main

import (
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/seawall/seawall/internal/chrome/launch"
	"github.com/seawall/seawall/internal/configfile"
	"github.com/seawall/seawall/protocol"
)

// A variable that is set to nothing, as templates and compose files leave it, counts as not set.
func init() {
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); value == "" && strings.HasPrefix(name, "SEAWALL_") {
			_ = os.Unsetenv(name)
		}
	}
}

// pathFlag is a path in which ~ is the home folder. Unlike kong's own, an empty one is not the working folder.
type pathFlag string

func (p *pathFlag) UnmarshalText(text []byte) error {
	if len(text) > 0 {
		*p = pathFlag(kong.ExpandPath(string(text)))
	}
	return nil
}

// launchFlags are those of every command that starts a browser on the open web.
type launchFlags struct {
	Browser     string   `env:"SEAWALL_BROWSER" placeholder:"PATH" help:"The browser to launch. By default Chrome, Chromium or Edge is looked for."`
	Proxy       string   `env:"SEAWALL_PROXY" placeholder:"URL" help:"An upstream http, https or socks5 proxy. By default HTTPS_PROXY and HTTP_PROXY apply."`
	ProxyBypass []string `env:"SEAWALL_PROXY_BYPASS" placeholder:"HOST" help:"Reach these hosts without the proxy; * is all of them. By default NO_PROXY applies."`
	CAFile      pathFlag `env:"SEAWALL_CA_FILE" name:"ca-file" placeholder:"PEM" help:"Certificates for the browser to trust besides the system's."`
	ProfileDir  pathFlag `env:"SEAWALL_PROFILE_DIR" placeholder:"DIR" help:"Where profiles are kept. The default is under your config folder."`
}

// serverFlags are those of mcp, serve and doctor.
type serverFlags struct {
	launchFlags
	Headless       bool     `env:"SEAWALL_HEADLESS" help:"Show no window. The default where there is no display."`
	Viewport       string   `env:"SEAWALL_VIEWPORT" placeholder:"WxH" help:"The size of a page. Headless, the default is 1280x720."`
	CDPEndpoint    string   `env:"SEAWALL_CDP_ENDPOINT" name:"cdp-endpoint" placeholder:"URL" help:"Attach to a running browser instead of launching one."`
	Waves          []string `env:"SEAWALL_WAVES" placeholder:"a,b" help:"Register only these waves."`
	OutputDir      pathFlag `env:"SEAWALL_OUTPUT_DIR" placeholder:"DIR" help:"Let the agent save HARs here."`
	UploadDir      pathFlag `env:"SEAWALL_UPLOAD_DIR" placeholder:"DIR" help:"Let the agent upload the files in here."`
	DownloadDir    pathFlag `env:"SEAWALL_DOWNLOAD_DIR" placeholder:"DIR" help:"Save downloads here as they are, in place of a private folder. The firewall does not redact these files."`
	KnowledgeDir   pathFlag `env:"SEAWALL_KNOWLEDGE_DIR" placeholder:"DIR" help:"Remember sites, and keep flows, in this folder."`
	AllowHost      []string `env:"SEAWALL_ALLOW_HOST" placeholder:"HOST" help:"Let the browser reach only these hosts. Repeatable."`
	Profile        string   `env:"SEAWALL_PROFILE" placeholder:"NAME" help:"Start with the sign-ins saved by 'seawall login'."`
	AuditLog       pathFlag `env:"SEAWALL_AUDIT_LOG" placeholder:"FILE" help:"Write a hash-chained line for each call."`
	Strict         bool     `env:"SEAWALL_STRICT" help:"Also hide every other value of 16 characters or more that looks generated, as [HIDDEN:n]."`
	UnsafeEvaluate bool     `env:"SEAWALL_UNSAFE_EVALUATE" help:"Register browser_evaluate, with which an agent can get any secret past the firewall."`
	LogLevel       string   `env:"SEAWALL_LOG_LEVEL" default:"warn" placeholder:"LEVEL" help:"debug, info, warn, error or off."`
}

func (f *serverFlags) config(app *app) (protocol.Config, error) {
	config := protocol.Config{
		BrowserPath: f.Browser, ShowWindow: !f.Headless && launch.HasDisplay(), Viewport: f.Viewport, CDPEndpoint: f.CDPEndpoint,
		AllowHosts: trimmed(f.AllowHost), Proxy: f.Proxy, Profile: f.Profile, ProfileDir: string(f.ProfileDir), Waves: trimmed(f.Waves), UnsafeEvaluate: f.UnsafeEvaluate,
		OutputDir: string(f.OutputDir), UploadDir: string(f.UploadDir), DownloadDir: string(f.DownloadDir), KnowledgeDir: string(f.KnowledgeDir),
		ProxyBypass: f.ProxyBypass, ProxyFromEnvironment: true, CAFile: string(f.CAFile),
		AuditLog: string(f.AuditLog), Log: app.stderr, LogLevel: f.LogLevel,
	}
	file, err := configfile.Load(app.configPath)
	if err != nil {
		return config, err
	}
	err = file.Apply(&config)
	config.Firewall.Strict = config.Firewall.Strict || f.Strict
	return config, err
}

// ownBrowserFlags choose the user's own browser. A server for others has none of them.
type ownBrowserFlags struct {
	Extension   bool `env:"SEAWALL_EXTENSION" help:"Use your own browser, through the extension that 'seawall extension unpack' writes."`
	AutoConnect bool `env:"SEAWALL_AUTO_CONNECT" help:"Attach to your running Chrome, whose remote debugging switch is on."`
}

// localFlags are those of the commands that serve this user alone.
type localFlags struct {
	serverFlags
	ownBrowserFlags
}

func (f *localFlags) config(app *app) (protocol.Config, error) {
	config, err := f.serverFlags.config(app)
	config.Extension, config.AutoConnect = f.Extension, f.AutoConnect
	return config, err
}

// trimmed lets a list be typed as "a, b".
func trimmed(list []string) []string {
	for i := range list {
		list[i] = strings.TrimSpace(list[i])
	}
	return list
}

// givenFlags returns those that the user has set, on the command line or by a variable, but for some.
func (a *app) givenFlags(except []string) []*kong.Flag {
	return slices.DeleteFunc(a.command.Flags(), func(flag *kong.Flag) bool {
		given := slices.ContainsFunc(a.command.Path, func(part *kong.Path) bool { return part.Flag == flag }) ||
			slices.ContainsFunc(flag.Envs, func(name string) bool { return os.Getenv(name) != "" })
		return !given || slices.Contains(except, flag.Name)
	})
}
