package outline

import (
	"bytes"
	"errors"
	"reflect"
	"testing"

	"github.com/codenavi/codenavi/internal/wire"
)

func TestRoundTrip(t *testing.T) {
	for _, want := range []Outline{{}, {Chunks: sample.Chunks[1:]}, {Facts: []byte{1, 2}}, sample} {
		if got, err := Decode(want.Encode(), len(sampleText)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v and error %v, want %+v", got, err, want)
		}
	}
}

func TestRecordOfTheWrongLengthIsRefused(t *testing.T) {
	record := append(sample.Encode(), 0)
	for size := range len(record) + 1 {
		if _, err := Decode(record[:size], len(sampleText)); errors.Is(err, wire.ErrDamaged) == (size == len(record)-1) {
			t.Errorf("%d bytes of %d give error %v", size, len(record)-1, err)
		}
	}
}

func TestOutlineOfALongerTextIsRefused(t *testing.T) {
	for size := range int(sample.Chunks[1].Span.End) {
		if _, err := Decode(sample.Encode(), size); !errors.Is(err, wire.ErrDamaged) {
			t.Errorf("a text of %d bytes gives error %v", size, err)
		}
	}
}

func TestAlteredRecordIsRefusedOrSafeToUse(t *testing.T) {
	record := sample.Encode()
	for i := range record {
		for value := range 256 {
			altered := bytes.Clone(record)
			altered[i] = byte(value)
			if o, err := Decode(altered, len(sampleText)); err == nil && !inRange(&o, uint32(len(sampleText))) {
				t.Fatalf("with %#x at byte %d, the record decodes as %+v", value, i, o)
			}
		}
	}
}

func inRange(o *Outline, size uint32) bool {
	fits := func(s Span) bool { return s.Start <= s.End && s.End <= size }
	for i, s := range o.Symbols {
		if !fits(s.Span) || !fits(s.Signature) || !fits(s.Doc) || s.NameStart > size ||
			s.Parent < None || int(s.Parent) >= i || s.Kind > Section || s.Visibility > Private {
			return false
		}
	}
	for _, c := range o.Chunks {
		if !fits(c.Span) || c.Symbol < None || int(c.Symbol) >= len(o.Symbols) {
			return false
		}
	}
	return true
}
