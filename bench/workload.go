package main

// The workload is written for Go's source tree, and runs on any folder.

// queries mix questions, phrases, identifiers, error messages and a bug report.
var queries = []string{
	"where are idle HTTP connections closed",
	"how does the garbage collector decide when to start a cycle",
	"what happens when a goroutine's stack runs out",
	"how are TLS certificates verified against the root pool",
	"which code decides whether a function can be inlined",
	"where is the module checksum database consulted",
	"how does a select statement choose among ready channels",
	"why would a context deadline be reported before the timer fires",
	"how do I read a zip archive's central directory",
	"where does the linker drop unreachable symbols",
	"parse a URL query string into values",
	"escape HTML attributes in templates",
	"grow a map when it gets too full",
	"retry a DNS lookup over TCP after a truncated answer",
	"format a float with the shortest decimal that round-trips",
	"constant time comparison of secrets",
	"database connection pool limits",
	"Huffman table construction",
	"time zone file loading",
	"work stealing",
	"mutex starvation",
	"base64",
	"ParseRequestURI",
	"sync.WaitGroup",
	"NewReaderSize",
	"mallocgc",
	"ErrUnexpectedEOF",
	"GOMAXPROCS",
	"(*Decoder).Token",
	"SYS_EPOLL_WAIT",
	"json.Unmarshal struct tag omitempty handling",
	"ServeMux pattern conflict with wildcards",
	"filepath.Walk symlink tests",
	"bufio.Scanner buffer growth for long lines",
	"amd64 assembly for memmove",
	"fatal error: all goroutines are asleep - deadlock!",
	"http: request body too large",
	"x509: certificate signed by unknown authority",
	"panic: runtime error: index out of range [5] with length 3",
	"After upgrading, our client sometimes hangs when the server closes a keep-alive connection just as a request is being written. " +
		"The request is never retried although it is a GET with no body, and the goroutine dump shows it blocked in roundTrip.",
}

// patterns are selective literals, common ones, and regular expressions with and without a literal.
var patterns = []string{
	"closeIdleConnections", "ErrUnexpectedEOF", "too many open files", "go:linkname", "TODO", "err != nil",
	`func \(\w+ \*URL\) \w+`, `^type \w+Error struct`, `Sha(256|512)`, `\b\d{4}-\d{2}-\d{2}\b`,
}

// symbols are whole names, qualified ones and parts of one.
var symbols = []string{
	"ParseQuery", "mallocgc", "ReadAll", "Unmarshal", "Error", "New", "URL.String", "Transport.RoundTrip", "IdleConn", "escape",
}

// spread picks at most n items, evenly spaced.
func spread[T any](items []T, n int) []T {
	picked := make([]T, min(n, len(items)))
	for i := range picked {
		picked[i] = items[i*len(items)/len(picked)]
	}
	return picked
}
