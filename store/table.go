package store

import (
	"errors"
	"fmt"

	"github.com/dgraph-io/badger/v4"
)

// ErrNotFound is returned for a record that a table does not have.
var ErrNotFound = errors.New("no such record")

// A Table is a set of records of one kind.
type Table struct {
	store  *Store
	prefix string
}

// A Record is a named value. Written with a nil Value, it deletes the record of that name.
type Record struct {
	Name  string
	Value []byte
}

// Get returns the value of the record called name, which the caller may keep.
func (t Table) Get(name string) (value []byte, err error) {
	err = t.view(func(txn *badger.Txn) error {
		item, err := txn.Get([]byte(t.prefix + name))
		if errors.Is(err, badger.ErrKeyNotFound) {
			return ErrNotFound
		} else if err != nil {
			return err
		}
		value, err = t.valueOf(item)
		return err
	})
	return value, err
}

// Scan visits the records in the order of their names. The visitor may keep them, and must not use the store.
func (t Table) Scan(visit func(Record)) error {
	return t.each(func(name string, item *badger.Item) error {
		value, err := t.valueOf(item)
		if err == nil {
			visit(Record{name, value})
		}
		return err
	})
}

// List is like Scan, but gives only the approximate size of each value, which is much quicker.
func (t Table) List(visit func(name string, size int64)) error {
	return t.each(func(name string, item *badger.Item) error {
		visit(name, item.ValueSize())
		return nil
	})
}

// Write stores the records. Once it returns they outlive the process, though perhaps not a power cut.
// It is not atomic: a failure or a kill may leave any of them unwritten.
func (t Table) Write(records ...Record) error {
	if len(records) == 0 {
		return nil
	}
	var size int64
	for _, r := range records {
		size += int64(len(r.Name) + len(r.Value))
	}
	if err := t.store.checkSpace(size); err != nil {
		return err
	}
	t.store.traffic.Add(size)
	err := t.store.use(func(db *badger.DB) error {
		batch := db.NewWriteBatch()
		defer batch.Cancel()
		for _, r := range records {
			if err := t.add(batch, r); err != nil {
				return err
			}
		}
		return batch.Flush()
	})
	if err != nil {
		return fmt.Errorf("write to %s: %w", t.store.dir, err)
	}
	return nil
}

func (t Table) add(batch *badger.WriteBatch, r Record) error {
	if r.Value == nil {
		return batch.Delete([]byte(t.prefix + r.Name))
	}
	return batch.Set([]byte(t.prefix+r.Name), r.Value)
}

// DeleteFunc deletes the records whose names doomed returns true for.
func (t Table) DeleteFunc(doomed func(name string) bool) error {
	var deletions []Record
	err := t.List(func(name string, _ int64) {
		if doomed(name) {
			deletions = append(deletions, Record{Name: name})
		}
	})
	if err != nil {
		return err
	}
	return t.Write(deletions...)
}

// Clear deletes every record.
func (t Table) Clear() error {
	return t.DeleteFunc(func(string) bool { return true })
}

func (t Table) each(visit func(name string, item *badger.Item) error) error {
	return t.view(func(txn *badger.Txn) error {
		it := txn.NewIterator(badger.IteratorOptions{Prefix: []byte(t.prefix)})
		defer it.Close()
		for it.Rewind(); it.Valid(); it.Next() {
			if err := visit(string(it.Item().Key()[len(t.prefix):]), it.Item()); err != nil {
				return err
			}
		}
		return nil
	})
}

func (t Table) view(read func(*badger.Txn) error) error {
	err := t.store.use(func(db *badger.DB) error { return db.View(read) })
	if err == nil || errors.Is(err, ErrNotFound) {
		return err
	}
	return fmt.Errorf("read from %s: %w", t.store.dir, err)
}

func (t Table) valueOf(item *badger.Item) ([]byte, error) {
	value, err := item.ValueCopy([]byte{}) // never nil, which in a Record means a deletion
	t.store.traffic.Add(int64(len(value)))
	return value, err
}
