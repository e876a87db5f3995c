package main

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
)

func TestServesUntilStopped(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	printed, stdout := io.Pipe()
	done := make(chan error, 1)
	go func() {
		done <- run(ctx, []string{"-addr", "127.0.0.1:0"}, stdout, io.Discard)
		stdout.Close()
	}()

	line, err := bufio.NewReader(printed).ReadString('\n')
	if err != nil {
		t.Fatal(<-done)
	}
	words := strings.Fields(line)
	reply, err := http.Get(words[len(words)-1] + "healthz")
	if err != nil {
		t.Fatal(err)
	}
	reply.Body.Close()
	stop()
	if err := <-done; reply.StatusCode != http.StatusOK || err != nil {
		t.Errorf("status %d, then %v", reply.StatusCode, err)
	}
}

func TestSaysWhyItCannotStart(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	for cause, args := range map[string][]string{
		"déjà utilisé": {"-addr", taken.Addr().String()},
		"hôte:port":    {"-addr", "8080"},
		"inattendu":    {"serve"},
	} {
		if err := run(t.Context(), args, io.Discard, io.Discard); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%v: %v", args, err)
		}
	}
}

func TestVersion(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), []string{"-version"}, &out, io.Discard); err != nil || len(strings.Fields(out.String())) != 2 {
		t.Errorf("%q, %v", out.String(), err)
	}
}
