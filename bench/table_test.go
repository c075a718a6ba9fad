package main

import (
	"strings"
	"testing"
	"time"
)

func TestComparison(t *testing.T) {
	table := newComparison("peer")
	table.add("time", seconds(2500*time.Millisecond), seconds(71*time.Second))
	table.add("memory", megabytes(1520e6), megabytes(380e6))
	table.add("ours", milliseconds(420*time.Microsecond), milliseconds(0))
	table.add("theirs", seconds(0), seconds(time.Second))
	want := `| time | 2.50 s | 71.0 s | 28.4 × |
| memory | 1520 MB | 380 MB | 0.250 × |
| ours | 0.420 ms | – | – |
| theirs | – | 1.00 s | – |
`
	if !strings.HasSuffix(table.String(), want) {
		t.Errorf("got\n%swant it to end in\n%s", table, want)
	}
}
