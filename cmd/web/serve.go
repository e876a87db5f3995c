package main

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"time"
)

// timeLimits keep a slow client from holding a connection for good. Uploads and training runs extend their own.
type timeLimits struct{ headers, request, reply, idle, shutdown time.Duration }

var usualLimits = timeLimits{headers: 10 * time.Second, request: time.Minute, reply: 2 * time.Minute, idle: 2 * time.Minute, shutdown: 5 * time.Second}

// serve runs until ctx ends, then lets the requests under way finish.
func serve(ctx context.Context, listener net.Listener, handler http.Handler, limits timeLimits, log *slog.Logger) error {
	httpServer := &http.Server{
		Handler:           handler,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
		ConnState:         followState,
		ReadHeaderTimeout: limits.headers,
		ReadTimeout:       limits.request,
		WriteTimeout:      limits.reply,
		IdleTimeout:       limits.idle,
	}
	failed := make(chan error, 1)
	go func() { failed <- httpServer.Serve(guard(listener, limits.headers)) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}

	grace, cancel := context.WithTimeout(context.Background(), limits.shutdown)
	defer cancel()
	if httpServer.Shutdown(grace) != nil {
		return httpServer.Close()
	}
	return nil
}
