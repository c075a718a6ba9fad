// Package index holds what searches read: texts, outlines, terms, trigrams, symbol names and vectors.
//
// A [Content] is one analysed text, and a [File] is a content at a path. A [Segment] has the postings for a fixed set
// of files. A [Snapshot] is a few segments, each with the set of its files that are still live, so an edit
// costs one tiny segment. All of these are immutable, and readers never lock. The one exception is that a segment's
// vectors arrive after it is built, a file at a time.
package index
