package wire

import (
	"errors"
	"math"
	"slices"
	"testing"
)

type fields struct {
	unsigned    uint64
	signed      int64
	truth       bool
	bytes, text string
}

func (f fields) encode() []byte {
	var w Writer
	w.Uint(f.unsigned)
	w.Int(f.signed)
	w.Bool(f.truth)
	w.Bytes([]byte(f.bytes))
	w.Text(f.text)
	return w.Record
}

func decode(record []byte) (fields, error) {
	r := NewReader(record)
	f := fields{r.Uint(), r.Int(), r.Bool(), string(r.Bytes()), r.Text()}
	return f, r.Close()
}

var samples = []fields{
	{},
	{127, -1, true, "\x00\xff", "größe"},
	{math.MaxUint64, math.MinInt64, false, string(make([]byte, 300)), "a"},
	{128, math.MaxInt64, true, "", ""},
}

func TestRoundTrip(t *testing.T) {
	for _, want := range samples {
		if got, err := decode(want.encode()); got != want || err != nil {
			t.Errorf("got %+v and error %v, want %+v", got, err, want)
		}
	}
}

func TestFormatIsStable(t *testing.T) {
	const want = "\xac\x02" + "\x03" + "\x01" + "\x01b" + "\x02te"
	if got := (fields{300, -2, true, "b", "te"}).encode(); string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDamageIsReported(t *testing.T) {
	damaged := [][]byte{
		slices.Repeat([]byte{0xff}, 20),                  // a number of more than 64 bits
		{0, 0, 0, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f, 0}, // a string far longer than the record
	}
	for _, f := range samples {
		record := f.encode()
		for size := range record {
			damaged = append(damaged, record[:size])
		}
		damaged = append(damaged, append(record, 0))
	}
	for _, record := range damaged {
		if got, err := decode(record); !errors.Is(err, ErrDamaged) {
			t.Errorf("record %q gives %+v and error %v", record, got, err)
		}
	}
}

func TestFieldsAfterAFaultAreZero(t *testing.T) {
	r := NewReader(samples[1].encode())
	r.Require(false)
	if got := (fields{r.Uint(), r.Int(), r.Bool(), string(r.Bytes()), r.Text()}); got != (fields{}) || r.Close() == nil {
		t.Errorf("got %+v and error %v", got, r.Close())
	}
}

func TestAppendingToBytesSparesTheRecord(t *testing.T) {
	r := NewReader([]byte("\x01a\x01b"))
	if first, second := string(append(r.Bytes(), "xx"...)), r.Text(); first != "axx" || second != "b" {
		t.Errorf("got %q and %q", first, second)
	}
}
