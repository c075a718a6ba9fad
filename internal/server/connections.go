package server

import (
	"net"
	"net/http"
	"sync"
)

// connections supplies two things that http.Server's Shutdown and Close lack.
type connections struct {
	open   sync.WaitGroup
	unused sync.Map // of each net.Conn that has sent no request yet
}

func (c *connections) track(conn net.Conn, state http.ConnState) {
	if state == http.StateNew {
		c.open.Add(1)
		c.unused.Store(conn, nil)
		return
	}
	c.unused.Delete(conn)
	if state == http.StateClosed || state == http.StateHijacked {
		c.open.Done()
	}
}

// closeUnused drops the spare connections of clients' pools, for which Shutdown would wait five seconds.
func (c *connections) closeUnused() {
	for key := range c.unused.Range {
		if conn, ok := key.(net.Conn); ok {
			_ = conn.Close()
		}
	}
}

// wait returns once every handler has.
func (c *connections) wait() { c.open.Wait() }
