package store

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"
)

// listing returns a table's records as name=value, in order.
func listing(t *testing.T, table Table) string {
	t.Helper()
	var records []string
	must(t, table.Scan(func(r Record) { records = append(records, r.Name+"="+string(r.Value)) }))
	return strings.Join(records, " ")
}

func TestWriteReplaceAndDelete(t *testing.T) {
	table := open(t, t.TempDir()).State()
	check := func(want string) {
		t.Helper()
		if got := listing(t, table); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
	must(t, table.Write(Record{"c", []byte("3")}, Record{"a", []byte("1")}, Record{"b", []byte("2")}, Record{"empty", []byte{}}))
	check("a=1 b=2 c=3 empty=")
	must(t, table.Write(Record{"a", []byte("9")}, Record{Name: "b"}, Record{Name: "absent"}))
	check("a=9 c=3 empty=")
	if _, err := table.Get("b"); !errors.Is(err, ErrNotFound) {
		t.Errorf("a deleted record: %v", err)
	}

	// A nil value would delete the record if it were written back.
	if value, err := table.Get("empty"); err != nil || value == nil {
		t.Errorf("an empty record: %#v, %v", value, err)
	}
	must(t, table.DeleteFunc(func(name string) bool { return name > "a" }))
	check("a=9")
	must(t, table.Clear())
	check("")
}

func TestTablesAreApart(t *testing.T) {
	s := open(t, t.TempDir())
	tables := []Table{s.Vectors("old"), s.Vectors("new"), s.State(), s.Codebases(), s.Contents(), s.Files("/a"), s.Files("/a/b"), s.Segments("/a")}
	for i, table := range tables {
		must(t, table.Write(Record{"name", fmt.Append(nil, i)}))
	}
	must(t, s.DropVectorsExcept("new"))
	for i, table := range tables {
		want := fmt.Sprint("name=", i)
		if i == 0 {
			want = ""
		}
		if got := listing(t, table); got != want {
			t.Errorf("table %d: got %q, want %q", i, got, want)
		}
	}
}

func TestAWriteMayOutgrowATransaction(t *testing.T) {
	s := open(t, t.TempDir())
	records := []Record{{"large", bytes.Repeat([]byte("x"), 20<<20)}}
	for i := range 5000 {
		records = append(records, Record{fmt.Sprint(i), make([]byte, 500)})
	}
	must(t, s.Contents().Write(records...))
	must(t, s.Reclaim(t.Context()))
	sizes := map[string]int64{}
	must(t, s.Contents().List(func(name string, size int64) { sizes[name] = size }))
	if len(sizes) != len(records) || sizes["large"]>>20 != 20 {
		t.Errorf("got %d records, the large one of %d bytes", len(sizes), sizes["large"])
	}
	if value, err := s.Contents().Get("large"); err != nil || !bytes.Equal(value, records[0].Value) {
		t.Errorf("got %d bytes, %v", len(value), err)
	}
}
