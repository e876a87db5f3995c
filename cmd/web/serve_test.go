package main

import (
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"
)

func serving(t *testing.T, limits timeLimits, handler http.HandlerFunc) (dial func(request string) net.Conn) {
	t.Helper()
	listener, err := listen("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	done := make(chan error)
	go func() { done <- serve(t.Context(), listener, handler, limits, slog.New(slog.DiscardHandler)) }()
	t.Cleanup(func() {
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	return func(request string) net.Conn {
		conn, err := net.Dial("tcp", listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { conn.Close() })
		_ = conn.SetDeadline(time.Now().Add(time.Minute)) // a hung test then fails
		go fmt.Fprint(conn, request)
		return conn
	}
}

func TestSlowClientsAreCutOff(t *testing.T) {
	limits := usualLimits
	limits.headers, limits.request = 50*time.Millisecond, 100*time.Millisecond
	dial := serving(t, limits, func(_ http.ResponseWriter, r *http.Request) { _, _ = io.ReadAll(r.Body) })
	for _, unfinished := range []string{"GET / HTTP/1.1\r\nHost: a\r\n", "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n{"} {
		if _, err := io.ReadAll(dial(unfinished)); err != nil {
			t.Errorf("%q: %v", unfinished, err)
		}
	}
}

func TestLongHeadersTakeTurns(t *testing.T) {
	arrived, leave := make(chan int), make(chan struct{})
	limits := usualLimits
	limits.headers = time.Minute
	dial := serving(t, limits, func(_ http.ResponseWriter, r *http.Request) {
		arrived <- len(r.URL.RawQuery)
		<-leave
	})
	request := func(length int) string {
		return "GET /?" + strings.Repeat("a", length) + " HTTP/1.1\r\nHost: a\r\n\r\n"
	}
	for range mostLongHeaders + 1 {
		dial(request(2 * longHeaders))
	}
	for range mostLongHeaders {
		<-arrived
	}

	// A short request overtakes the long one that waits, which comes in once another is answered.
	dial(request(1))
	if length := <-arrived; length != 1 {
		t.Errorf("a request of %d bytes came in", length)
	}
	close(leave)
	if length := <-arrived; length != 2*longHeaders {
		t.Errorf("a request of %d bytes came in", length)
	}
}
