package server

import (
	"slices"
	"sync"

	"github.com/codenavi/codenavi/internal/api"
)

// Together these bound the memory of abandoned sessions.
const (
	maxSessions  = 256
	maxSessionID = 256 // bytes; a longer id counts as none
)

// revealed remembers the hidden tools that sessions have asked for. Past
// maxSessions it forgets the one that least recently listed or revealed any.
// That session can still call every tool.
type revealed struct {
	mu       sync.Mutex
	sessions []session // the most recently used last
}

type session struct {
	id    string
	tools []*api.Tool // only ever appended to, so a reader may keep its slice
}

func (r *revealed) by(id string) []*api.Tool {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := r.take(id)
	r.put(s)
	return s.tools
}

// add reports whether any of the tools is new to the session.
func (r *revealed) add(id string, tools []*api.Tool) (changed bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := r.take(id)
	for _, tool := range tools {
		if !slices.Contains(s.tools, tool) {
			s.tools, changed = append(s.tools, tool), true
		}
	}
	r.put(s)
	return changed
}

func (r *revealed) forget(id string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.take(id)
}

func (r *revealed) take(id string) session {
	i := slices.IndexFunc(r.sessions, func(s session) bool { return s.id == id })
	if i < 0 {
		return session{id: id}
	}
	s := r.sessions[i]
	r.sessions = slices.Delete(r.sessions, i, i+1)
	return s
}

func (r *revealed) put(s session) {
	if len(s.tools) == 0 {
		return
	}
	if len(r.sessions) == maxSessions {
		r.sessions = slices.Delete(r.sessions, 0, 1)
	}
	r.sessions = append(r.sessions, s)
}
