package browser

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
)

// HTTPAuth answers the HTTP Basic and Digest challenges of some origins. The zero value answers none.
type HTTPAuth struct {
	Origins []string
	// Credentials returns what to answer for a URL. The user name is "" if there is nothing.
	Credentials func(ctx context.Context, url string) (username, password string, err error)
}

// maxAnswered is how many answered challenges a target remembers, to tell a refusal from a new request.
const maxAnswered = 256

// credentialsTimeout is how long a request stays paused while its secret is read.
const credentialsTimeout = 20 * time.Second

var errPasswordRefused = errors.New("the site refused the configured user name and password")

// interceptRequests pauses the requests that need a decision: all of them
// where no proxy enforces the network policy, and else those that may be challenged.
func (t *Target) interceptRequests() {
	origins := t.session.options.HTTPAuth.Origins
	request := proto.FetchEnable{HandleAuthRequests: len(origins) > 0}
	if t.session.proxy != nil {
		if len(origins) == 0 {
			return
		}
		for _, origin := range origins {
			request.Patterns = append(request.Patterns, &proto.FetchRequestPattern{URLPattern: origin + "/*"})
		}
	}
	t.Send(request)
}

func (t *Target) onAuthRequired(p gjson.Result) {
	s, id, address := t.session, p.Get("requestId").Str, p.Get("request.url").Str
	answer := func(response proto.FetchAuthChallengeResponse) {
		t.Send(proto.FetchContinueWithAuth{RequestID: proto.FetchRequestID(id), AuthChallengeResponse: &response})
	}
	leaveToBrowser := proto.FetchAuthChallengeResponse{Response: proto.FetchAuthChallengeResponseResponseDefault}
	cancelLocked := func(reason error) {
		s.events.record(&Event{Kind: KindBlocked, URL: address, Text: "HTTP sign-in failed: " + reason.Error() + ". Ask the operator to check the secret."}, t)
		answer(proto.FetchAuthChallengeResponse{Response: proto.FetchAuthChallengeResponseResponseCancelAuth})
	}

	// A proxy's challenge comes with the URL of the site behind it, and must not get that site's password.
	challenge := p.Get("authChallenge")
	scheme := strings.ToLower(challenge.Get("scheme").Str)
	fromSite := challenge.Get("source").Str == "Server" && challenge.Get("origin").Str == page.OriginOf(address)
	switch {
	case !fromSite || scheme != "basic" && scheme != "digest":
		answer(leaveToBrowser)
		return
	case slices.Contains(t.answered, id): // another try could lock the account
		cancelLocked(errPasswordRefused)
		return
	}
	t.answered = append(t.answered[max(0, len(t.answered)+1-maxAnswered):], id)
	s.learning.background("", func(ctx context.Context) {
		ctx, cancel := context.WithTimeout(ctx, credentialsTimeout)
		defer cancel()
		var username, password string
		err := fault.Try(func() (err error) {
			username, password, err = s.options.HTTPAuth.Credentials(ctx, address)
			return err
		})
		switch {
		case err != nil:
			s.update(func() { cancelLocked(err) })
		case username == "":
			answer(leaveToBrowser)
		default:
			answer(proto.FetchAuthChallengeResponse{Response: proto.FetchAuthChallengeResponseResponseProvideCredentials, Username: username, Password: password})
		}
	})
}
