package store

// A data folder, in format 1, holds:
//
//	lock    locked by the daemon that has the folder open; its text is that daemon's process id
//	index/  a Badger database
//
// A key is a table's letter, then the table's scope if it has one, then the record's name.
// A scope is the first 8 bytes of the SHA-256 of the text shown.
//
//	letter  scope     name            record
//	!                 "format"        the format's number, in decimal
//	d                 a word          the daemon's own state
//	r                 root folder     a codebase that has been served
//	f       root      path            what was last seen of a file
//	s       root      segment id      postings for some of a codebase's files
//	c                 content key     a text and its outline
//	v       model id  hash of a text  that text's vector
//
// The packages that write the records describe their bytes.

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strconv"
)

const format = 1

// State is the table of the daemon's own records.
func (s *Store) State() Table { return Table{s, "d"} }

// Codebases is the table of the codebases that have been served, by root folder.
func (s *Store) Codebases() Table { return Table{s, "r"} }

// Files is the table of the files under a root folder, by path.
func (s *Store) Files(root string) Table { return Table{s, "f" + scope(root)} }

// Segments is the table of the postings for the files under a root folder.
func (s *Store) Segments(root string) Table { return Table{s, "s" + scope(root)} }

// Contents is the table of analysed texts, which all codebases share.
func (s *Store) Contents() Table { return Table{s, "c"} }

// Vectors is the table of one model's vectors, which all codebases share.
func (s *Store) Vectors(model string) Table { return Table{s, "v" + scope(model)} }

// DropVectorsExcept deletes the vectors of every model but one.
func (s *Store) DropVectorsExcept(model string) error {
	keep := scope(model)
	return Table{s, "v"}.DeleteFunc(func(name string) bool { return name[:len(keep)] != keep })
}

func scope(text string) string {
	sum := sha256.Sum256([]byte(text))
	return string(sum[:8])
}

// checkFormat marks a new store with its format, and refuses a store of any other.
func (s *Store) checkFormat() error {
	header, want := Table{s, "!"}, strconv.Itoa(format)
	found, err := header.Get("format")
	switch {
	case errors.Is(err, ErrNotFound):
		return header.Write(Record{Name: "format", Value: []byte(want)})
	case err != nil:
		return err
	case string(found) != want:
		return fmt.Errorf("the data in %s has format %q, and this release reads format %d\nUpgrade CodeNavi, or choose another folder with --data-dir", s.dir, found, format)
	}
	return nil
}
