package tools

import (
	"context"
	"encoding/json"

	"github.com/seawall/seawall/internal/jsonsize"
	"github.com/seawall/seawall/internal/server/dispatch"
	"github.com/seawall/seawall/internal/server/sessions"
	"github.com/seawall/seawall/tabs"
)

var sessionsWave = map[string]dispatch.Handler{
	"browser_session":       {Run: dispatch.Typed(needsSession, manageSessions).Run, Needs: needsSession, Manages: sessionIntent},
	"browser_storage_list":  dispatch.Typed(needsBrowser, listStorage),
	"browser_storage_clear": dispatch.Typed(needsBrowser, clearStorage),
}

type sessionArgs struct {
	Action string `json:"action"`
	sessions.Options
}

func sessionIntent(arguments json.RawMessage) (sessions.Intent, sessions.Options) {
	var args sessionArgs
	_ = json.Unmarshal(arguments, &args) // the handler reports what does not fit
	switch args.Action {
	case "open":
		return sessions.Open, args.Options
	case "close":
		return sessions.Close, sessions.Options{}
	}
	return sessions.Inspect, sessions.Options{}
}

type sessionResult struct {
	*sessions.Info
	Closed      bool                      `json:"closed,omitempty"`
	Sessions    []*sessions.Info          `json:"sessions,omitzero"`
	MaxSessions int                       `json:"max_sessions,omitempty"`
	Providers   []sessions.ProviderStatus `json:"providers,omitempty"`
}

// manageSessions describes the outcome. The dispatcher opens and closes sessions, as sessionIntent asks.
func manageSessions(ctx context.Context, e *env, args sessionArgs) (reply, error) {
	switch args.Action {
	case "open":
		err := e.Browser.Connect(ctx)
		return dispatch.Value(sessionResult{Info: e.Sessions.Current()}), err
	case "close":
		return dispatch.Value(sessionResult{Info: &sessions.Info{ID: e.Sessions.Current().ID, SecondsLeft: new(0)}, Closed: true}), nil
	}
	result := sessionResult{Info: e.Sessions.Current(), Sessions: e.Sessions.List()}
	if args.Action == "status" {
		result.MaxSessions, result.Providers = e.Sessions.MaxSessions(), e.Sessions.Providers(ctx)
	}
	return dispatch.Value(result), nil
}

type storageResult struct {
	tabs.Storage
	Truncated bool `json:"truncated,omitempty"`
}

func listStorage(ctx context.Context, e *env, _ none) (reply, error) {
	all, err := e.Browser.Storage(ctx)
	if err != nil {
		return reply{}, err
	}
	return bounded(defaultBytes, func(budget int) (result storageResult, _ error) {
		budget -= jsonsize.Of(storageResult{Truncated: true})
		result.Cookies = fitting(all.Cookies, budget/2)
		result.Items = fitting(all.Items, budget-jsonsize.Of(result.Cookies))
		result.Truncated = len(result.Cookies) < len(all.Cookies) || len(result.Items) < len(all.Items)
		return result, nil
	})
}

type clearedResult struct {
	Cleared bool `json:"cleared"`
}

func clearStorage(ctx context.Context, e *env, _ none) (reply, error) {
	return dispatch.Value(clearedResult{true}), e.Browser.ClearStorage(ctx)
}
