package index

// A sealed record is a wire record and its CRC-32C, in four little-endian bytes. Texts and postings are used
// where they lie, long after they are decoded, so damage must be found while it can still be mended.

import (
	"encoding/binary"
	"hash/crc32"

	"github.com/codenavi/codenavi/internal/wire"
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// seal returns a record with no spare capacity, since what is decoded from it keeps it in memory.
func seal(record []byte) []byte {
	sealed := append(make([]byte, 0, len(record)+crc32.Size), record...)
	return binary.LittleEndian.AppendUint32(sealed, crc32.Checksum(record, castagnoli))
}

// unseal returns a reader that has already failed if the checksum does not match.
func unseal(sealed []byte) *wire.Reader {
	r := wire.NewReader(sealed[:max(len(sealed)-crc32.Size, 0)])
	r.Require(Intact(sealed))
	return r
}

// Intact reports whether the record of a content or a segment is as it was written.
func Intact(record []byte) bool {
	n := len(record) - crc32.Size
	return n > 0 && binary.LittleEndian.Uint32(record[n:]) == crc32.Checksum(record[:n], castagnoli)
}
