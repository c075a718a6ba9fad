package backup

import (
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/codenavi/codenavi/internal/api"
	"github.com/codenavi/codenavi/internal/codebase"
)

// An inventory has the indexed files of each codebase, by its name and then by their paths.
type inventory map[string]map[string]indexedFile

type indexedFile struct {
	Key     string `json:"key"` // of its content
	Chunks  int    `json:"chunks"`
	Symbols int    `json:"symbols"`
}

func inventoryOf(codebases []*codebase.Codebase) inventory {
	all := inventory{}
	for _, c := range codebases {
		files := map[string]indexedFile{}
		for f := range c.View().Files("") {
			// JSON holds only UTF-8.
			files[strings.ToValidUTF8(f.Path, "\uFFFD")] = indexedFile{hex.EncodeToString(f.Key[:]), len(f.Outline.Chunks), len(f.Outline.Symbols)}
		}
		all[c.Name] = files
	}
	return all
}

// Compare says how the index of each codebase differs from what it was at a backup. An empty id means the newest.
func (s *Shelf) Compare(id string, codebases []*codebase.Codebase) ([]api.Comparison, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if backups, err := s.List(); err != nil {
		return nil, err
	} else if len(backups) == 0 {
		return nil, api.NotFound("there is no backup to compare with").WithHint("Make one with: codenavictl backup")
	} else if id == "" {
		id = backups[0].ID
	}
	b, err := s.find(id)
	if err != nil {
		return nil, err
	}
	var then inventory
	text, err := readWhole(b.Path, filesFile)
	if err == nil {
		err = json.Unmarshal(text, &then)
	}
	if err != nil {
		return nil, unusable(b, err)
	}
	now := inventoryOf(codebases)
	var comparisons []api.Comparison
	for _, c := range codebases {
		one := compare(then[c.Name], now[c.Name])
		one.Codebase, one.Backup, one.InBackup = c.Name, b.ID, then[c.Name] != nil
		comparisons = append(comparisons, one)
	}
	return comparisons, nil
}

func compare(then, now map[string]indexedFile) api.Comparison {
	c := api.Comparison{Then: sizeOf(then), Now: sizeOf(now), Added: []string{}, Removed: []string{}, Changed: []string{}}
	for _, path := range slices.Sorted(maps.Keys(now)) {
		if old, had := then[path]; !had {
			c.Added = append(c.Added, path)
		} else if old != now[path] {
			c.Changed = append(c.Changed, path)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(then)) {
		if _, has := now[path]; !has {
			c.Removed = append(c.Removed, path)
		}
	}
	return c
}

func sizeOf(files map[string]indexedFile) api.IndexSize {
	size := api.IndexSize{Files: len(files)}
	for _, f := range files {
		size.Chunks += f.Chunks
		size.Symbols += f.Symbols
	}
	return size
}
