package watch

import (
	"os"
	"sync"
)

// A barrier proves that the events queued before some moment have been received. An inotify instance has one ordered
// queue, so it is enough to write to a watched file, the cookie, and wait for that event.
//
// The cookie's events cannot be told apart, so only one write is in flight at a time. A caller who arrives during a
// flight cannot use it, since that write may be older than the caller's changes. All such callers share the next.
type barrier struct {
	cookie *os.File
	lost   func(error) // makes a rescan pending

	mu       sync.Mutex
	inFlight chan struct{} // closed when the last write's event arrives; nil if it has
	next     chan struct{} // nil if nobody waits for another write
	lifted   bool
}

// pass returns a channel that is closed once the events queued before the call have been received.
func (b *barrier) pass() <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.next == nil {
		b.next = make(chan struct{})
	}
	passed := b.next
	if b.inFlight == nil {
		b.advance()
	}
	return passed
}

// arrived is called with each event of the cookie.
func (b *barrier) arrived() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.advance()
}

// lift lets all callers through, now and later. It is sound only while a rescan is pending or about to begin.
func (b *barrier) lift() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.lifted = true
	b.advance()
}

// advance ends the flight in progress, and starts the next if somebody waits for it.
func (b *barrier) advance() {
	if b.inFlight != nil {
		close(b.inFlight)
	}
	b.inFlight, b.next = b.next, nil
	if b.inFlight == nil {
		return
	}
	if !b.lifted {
		err := b.cookie.Truncate(0) // a write that works on a full disk too
		if err == nil {
			return
		}
		b.lost(err)
		b.lifted = true
	}
	close(b.inFlight)
	b.inFlight = nil
}
