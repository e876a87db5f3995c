package main

import (
	"net"
	"net/http"
	"os"
	"sync/atomic"
	"time"
)

// net/http accepts a megabyte of headers, which lets an absurd link get its French page. But it would
// accept that from every connection at once, so long headers take turns.
const (
	longHeaders     = 64 << 10
	mostLongHeaders = 16
)

type guardedListener struct {
	net.Listener
	turns chan struct{}
	wait  time.Duration
}

func guard(listener net.Listener, wait time.Duration) net.Listener {
	return &guardedListener{listener, make(chan struct{}, mostLongHeaders), wait}
}

func (l *guardedListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &guardedConn{TCPConn: conn.(*net.TCPConn), listener: l}, nil
}

type guardedConn struct {
	*net.TCPConn
	listener        *guardedListener
	headerBytes     atomic.Int64
	serving, inTurn atomic.Bool
}

func (c *guardedConn) Read(p []byte) (int, error) {
	if c.serving.Load() { // a body, which the handlers bound
		return c.TCPConn.Read(p)
	}
	if c.headerBytes.Load() > longHeaders && !c.inTurn.Load() {
		select {
		case c.listener.turns <- struct{}{}:
			c.inTurn.Store(true)
		case <-time.After(c.listener.wait):
			return 0, os.ErrDeadlineExceeded
		}
	}
	n, err := c.TCPConn.Read(p)
	c.headerBytes.Add(int64(n))
	return n, err
}

// followState is the server's ConnState. A connection keeps its turn until its request is answered.
func followState(conn net.Conn, state http.ConnState) {
	c := conn.(*guardedConn)
	c.serving.Store(state == http.StateActive)
	if state != http.StateActive {
		c.headerBytes.Store(0)
		if c.inTurn.Swap(false) {
			<-c.listener.turns
		}
	}
}
