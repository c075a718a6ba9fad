package watch

// watchRoot watches whatever is at the root's path now, and notes what that is. A batch that covers the root
// is about to be returned. The watch is not left to the caller, who may find the root gone and add nothing.
func (w *Watcher) watchRoot(f *feed) {
	w.add(w.root)
	id := f.folders.ids[w.root]
	w.rootID.Store(&id)
}

// checkRoot marks the root when its path does not lead to the folder that is watched. inotify is silent about an unmount,
// the move of an ancestor, the deletion of a folder that some process still holds open, and a root that comes back.
func (w *Watcher) checkRoot() {
	if w.feed.Load() == nil {
		return
	}
	id, err := w.identify(w.root)
	if err != nil {
		id = folderID{}
	}
	if id != *w.rootID.Load() {
		w.pending.mark(w.root, true)
	}
}
