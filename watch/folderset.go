package watch

import "path/filepath"

// A folderSet holds the watched folders, found by path, by identity or by an ancestor.
type folderSet struct {
	ids   map[string]folderID
	paths map[fileID]string
	// children links every ancestor of a watched folder, watched or not, to the next folders down.
	children map[string]map[string]struct{}
}

func newFolderSet() folderSet {
	return folderSet{ids: map[string]folderID{}, paths: map[fileID]string{}, children: map[string]map[string]struct{}{}}
}

// add records a folder whose path and identity are both new to the set.
func (s folderSet) add(dir string, id folderID) {
	s.ids[dir], s.paths[id.fileID] = id, dir
	for ; dir != "/"; dir = filepath.Dir(dir) {
		parent := filepath.Dir(dir)
		if siblings := s.children[parent]; siblings != nil {
			siblings[dir] = struct{}{}
			return
		}
		s.children[parent] = map[string]struct{}{dir: {}}
	}
}

// remove forgets one folder, and keeps those below it.
func (s folderSet) remove(dir string) {
	delete(s.paths, s.ids[dir].fileID)
	delete(s.ids, dir)
	for len(s.children[dir]) == 0 {
		delete(s.children, dir)
		if _, watched := s.ids[dir]; watched || dir == "/" {
			return
		}
		parent := filepath.Dir(dir)
		delete(s.children[parent], dir)
		dir = parent
	}
}

// appendTree appends the watched folders at and below dir.
func (s folderSet) appendTree(dirs []string, dir string) []string {
	if _, watched := s.ids[dir]; watched {
		dirs = append(dirs, dir)
	}
	for child := range s.children[dir] {
		dirs = s.appendTree(dirs, child)
	}
	return dirs
}
