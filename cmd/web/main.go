// Command web serves Rétroprop, a French course on backpropagation.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"retroprop/internal/french"
	"retroprop/internal/server"
)

const shutdownGrace = 5 * time.Second

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	o, err := parseOptions(args, stderr)
	switch {
	case err != nil:
		return err
	case o.version:
		fmt.Fprintln(stdout, "retroprop", version())
		return nil
	case o.exportTo != "":
		return exportCourse(o.exportTo, stdout)
	}

	course, err := loadCourse(o.content)
	if err != nil {
		return err
	}
	log := slog.New(slog.NewTextHandler(stderr, nil))
	site, err := server.New(course, o.base, log)
	if err != nil {
		return err
	}
	// That takes seconds, and tests have checked the embedded lessons.
	if o.check || o.content != "" {
		for _, link := range course.DeadLinks() {
			fmt.Fprintln(stderr, link)
		}
		if err := site.Check(ctx); err != nil {
			return err
		}
	}
	if o.check {
		fmt.Fprintf(stdout, "Aucune faute dans l’accueil et %s.\n", french.Count(len(course.Chapters), "chapitre"))
		return nil
	}

	listener, err := listen(o.addr)
	if err != nil {
		return err
	}
	announce(stdout, listener.Addr().(*net.TCPAddr), o.base)
	go func() {
		if err := site.Warm(ctx); err != nil {
			log.Error("cannot render the course", "error", err)
		}
	}()
	return serve(ctx, listener, site, log)
}

// serve runs until ctx ends, then lets the requests under way finish.
func serve(ctx context.Context, listener net.Listener, handler http.Handler, log *slog.Logger) error {
	httpServer := &http.Server{
		Handler:           handler,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		WriteTimeout:      2 * time.Minute,
		IdleTimeout:       2 * time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- httpServer.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}

	grace, cancel := context.WithTimeout(context.Background(), shutdownGrace)
	defer cancel()
	if httpServer.Shutdown(grace) != nil {
		return httpServer.Close()
	}
	return nil
}

// version is the tag or commit that the Go tool stamped into the binary.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
