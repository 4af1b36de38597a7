package gate

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/seawall/seawall/internal/fault"
)

// timeouts bound each part of a request.
type timeouts struct {
	header, request time.Duration // from the first byte
	response        time.Duration // from the end of the header, so it spans the call
	shutdown        time.Duration
}

// The last two leave room for a call of 30 seconds.
var defaultTimeouts = timeouts{header: 5 * time.Second, request: 10 * time.Second, response: 90 * time.Second, shutdown: 45 * time.Second}

// CheckListen refuses a malformed address, and any but a loopback one without keys.
func CheckListen(addr string, hasKeys bool) error {
	host, port, err := net.SplitHostPort(addr)
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		return errors.New("write the address to listen on as host:port, such as 127.0.0.1:8080")
	}
	if !hasKeys && !isLoopback(host) {
		return fmt.Errorf("listening on %q needs keys, since it is not a loopback address; run `seawall keys add NAME --keys FILE` and pass --keys FILE", addr)
	}
	return nil
}

// Serve answers on listener, over TLS if the files are given, until ctx ends.
// It then takes no new request, lets those in flight finish and returns nil.
// It always closes listener.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler, certFile, keyFile string) error {
	return serve(ctx, listener, handler, certFile, keyFile, defaultTimeouts)
}

func serve(ctx context.Context, listener net.Listener, handler http.Handler, certFile, keyFile string, limits timeouts) error {
	defer listener.Close()
	config, err := loadTLS(certFile, keyFile)
	if err != nil {
		return err
	}
	server := &http.Server{
		Handler:           handler,
		TLSConfig:         config,
		ReadHeaderTimeout: limits.header,
		ReadTimeout:       limits.request,
		WriteTimeout:      limits.response,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    32 << 10,
		BaseContext:       func(net.Listener) context.Context { return context.WithoutCancel(ctx) },
		// net/http would print panics, which have not passed the firewall.
		ErrorLog: log.New(io.Discard, "", 0),
	}
	defer server.Close()
	failed := make(chan error, 1)
	fault.Go(func() {
		if config != nil {
			failed <- server.ServeTLS(listener, "", "")
		} else {
			failed <- server.Serve(listener)
		}
	}, func(err error) { failed <- err })
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), limits.shutdown)
	defer cancel()
	err = server.Shutdown(grace)
	if err := <-failed; !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("requests still running %s after shutdown began were cut off", limits.shutdown)
	}
	return err
}

// CheckTLS reports what Serve would say of a certificate and key. Neither is fine.
func CheckTLS(certFile, keyFile string) error {
	_, err := loadTLS(certFile, keyFile)
	return err
}

func loadTLS(certFile, keyFile string) (*tls.Config, error) {
	if certFile == "" && keyFile == "" {
		return nil, nil
	}
	if certFile == "" || keyFile == "" {
		return nil, errors.New("TLS needs both --tls-cert and --tls-key")
	}
	certificate, err := tls.LoadX509KeyPair(certFile, keyFile)
	if err != nil {
		return nil, fmt.Errorf("load the TLS certificate and key: %w", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}, nil
}
