package server

import (
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"runtime/debug"
	"strings"

	"github.com/codenavi/codenavi/internal/api"
)

// localOnly keeps web pages out. A page that rebinds its own name to 127.0.0.1
// still sends that name as its Host, and any other sends it as its Origin.
// Ports are not compared, so that a tunnel may use any.
func localOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		if !isLoopback((&url.URL{Host: r.Host}).Hostname()) {
			refuse(w, http.StatusForbidden, api.Invalid("the Host %.100q is not this machine", r.Host).
				WithHint("Connect to localhost or 127.0.0.1."))
			return
		}
		for _, origin := range r.Header.Values("Origin") {
			if u, err := url.Parse(origin); err != nil || !isLoopback(u.Hostname()) {
				refuse(w, http.StatusForbidden, api.Invalid("the Origin %.100q is not this machine", origin).
					WithHint("Connect from an MCP client on this machine, not from a web page."))
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}

func isLoopback(host string) bool {
	addr, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || (err == nil && addr.IsLoopback())
}

// recovering answers a panic with a 500, where net/http would only hang up.
func recovering(log *slog.Logger, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer func() {
			if cause := recover(); cause != nil {
				refuse(w, http.StatusInternalServerError, reportPanic(log, "the request", cause))
			}
		}()
		next.ServeHTTP(w, r)
	})
}

// reportPanic must be called while the panic unwinds, to log its stack.
func reportPanic(log *slog.Logger, what string, cause any) *api.Error {
	log.Error("recovered from a panic", "in", what, "cause", cause, "stack", string(debug.Stack()))
	return &api.Error{
		Code:    api.CodeInternal,
		Message: what + " failed because of a bug in CodeNavi",
		Hint:    "The daemon's log has the details; please report them.",
	}
}
