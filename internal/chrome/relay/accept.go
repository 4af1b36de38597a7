package relay

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// protocolVersion is that of the handshake and the messages after it. The extension sends its own.
const protocolVersion = 1

// Credential is what seawall knows of a browser's token.
type Credential struct {
	ID   string // for Revoke
	Hash string // the token's SHA-256, in hex
}

// Door is a route at which one browser may connect.
type Door struct {
	Browser string
	// Credential returns the browser's present one, or the zero value if it is not paired.
	Credential func() Credential
	// PublicPort is a port, besides the listener's own, at which the extension may reach it without TLS.
	PublicPort string
}

// A refusal is shown in the extension's popup.
type refusal string

func (r refusal) Error() string { return string(r) }

// Accept lets a browser in, and serves it until it disconnects. Each side proves that it knows the pairing: seawall first,
// by an HMAC of the extension's nonce, and only then the extension, by its token. Without TLS the HMAC covers
// the port that the extension dialled, so a program on another port cannot borrow it.
func (r *Relay) Accept(w http.ResponseWriter, request *http.Request, door Door) {
	if request.Method == http.MethodHead { // the extension looks before it dials
		w.WriteHeader(http.StatusNoContent)
		return
	}
	if !strings.HasPrefix(request.Header.Get("Origin"), "chrome-extension://") {
		http.Error(w, "This route is for seawall's browser extension.", http.StatusForbidden)
		return
	}
	socket, err := websocket.Accept(w, request, &websocket.AcceptOptions{InsecureSkipVerify: true}) // Origin is checked above
	if err != nil {
		return
	}
	defer func() { _ = socket.CloseNow() }()
	l := &link{socket: socket, channels: map[string]*channel{}}
	l.life, l.end = context.WithCancel(context.Background())
	defer l.end()
	if err := r.admit(l, request, door); err == nil {
		socket.SetReadLimit(1 << 30)
		l.serve()
	} else if reason, ok := errors.AsType[refusal](err); ok {
		_ = socket.Close(websocket.StatusPolicyViolation, string(reason))
	}
}

func (r *Relay) admit(l *link, request *http.Request, door Door) error {
	ctx, cancel := context.WithTimeout(l.life, 10*time.Second)
	defer cancel()
	var hello struct {
		Version     int
		Nonce, Port string
		TakesLines  bool
	}
	if err := wsjson.Read(ctx, l.socket, &hello); err != nil {
		return err
	}
	local, _ := request.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	host, _, _ := net.SplitHostPort(request.RemoteAddr)
	switch {
	case hello.Version != protocolVersion:
		return refusal("The extension and seawall are of different versions. Unpack the extension again.")
	case request.TLS == nil && !net.ParseIP(host).IsLoopback():
		return refusal("The server needs TLS for a browser on another machine.")
	case local == nil || !slices.Contains([]string{"", strconv.Itoa(local.Port), door.PublicPort}, hello.Port):
		return refusal("The server does not know itself by this port. Its operator sets --public-url.")
	}

	credential := door.Credential()
	if credential.Hash == "" { // the answer does not tell which names are paired
		credential.Hash = rand.Text()
	}
	mac := hmac.New(sha256.New, []byte(credential.Hash))
	mac.Write([]byte("seawall\n" + hello.Port + "\n" + hello.Nonce))
	var answer struct{ Token, Instance string }
	if err := errors.Join(wsjson.Write(ctx, l.socket, map[string]string{"proof": hex.EncodeToString(mac.Sum(nil))}), wsjson.Read(ctx, l.socket, &answer)); err != nil {
		return err
	}
	if !hmac.Equal([]byte(HashOf(answer.Token)), []byte(credential.Hash)) {
		return refusal("The pairing is not valid.")
	}

	l.instance, l.credential, l.takesLines = answer.Instance, credential.ID, hello.TakesLines
	l.mu.Lock() // no channel opens before the welcome is sent
	defer l.mu.Unlock()
	if !r.add(door.Browser, l) {
		return refusal("Another browser is connected with the same pairing.")
	}
	if door.Credential() != credential { // Revoke may have come before add
		return refusal("The pairing is not valid.")
	}
	return wsjson.Write(ctx, l.socket, map[string]string{"id": r.id, "name": r.title})
}

// HashOf returns the Credential.Hash of a token.
func HashOf(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}
