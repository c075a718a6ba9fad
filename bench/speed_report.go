package main

import "fmt"

// speedRows are the rows of the table, each with the figure that it takes from a side.
var speedRows = []struct {
	measure string
	of      func(speeds) figure
}{
	{"Cold start to searchable", func(m speeds) figure { return seconds(m.searchable) }},
	{"Cold start to all vectors", func(m speeds) figure { return seconds(m.embedded) }},
	{"Memory when searchable, settled", func(m speeds) figure { return megabytes(m.searchableMemory.Now) }},
	{"Memory when searchable, peak", func(m speeds) figure { return megabytes(m.searchableMemory.Peak) }},
	{"Memory with all vectors, settled", func(m speeds) figure { return megabytes(m.embeddedMemory.Now) }},
	{"Memory with all vectors, peak", func(m speeds) figure { return megabytes(m.embeddedMemory.Peak) }},
	{"`semantic_search`, median", func(m speeds) figure { return milliseconds(m.search.median()) }},
	{"`semantic_search`, p99", func(m speeds) figure { return milliseconds(m.search.percentile(99)) }},
	{"`semantic_search` while vectors fill, median", func(m speeds) figure { return milliseconds(m.searchFilling.median()) }},
	{"`semantic_search` while vectors fill, p99", func(m speeds) figure { return milliseconds(m.searchFilling.percentile(99)) }},
	{"`grep_search`, median", func(m speeds) figure { return milliseconds(m.grep.median()) }},
	{"`symbol_search`, median", func(m speeds) figure { return milliseconds(m.symbol.median()) }},
	{"`read_file`, median", func(m speeds) figure { return milliseconds(m.read.median()) }},
	{"Restart to first answer", func(m speeds) figure { return seconds(m.firstAnswer) }},
	{"Restart to all vectors", func(m speeds) figure { return seconds(m.restored) }},
	{"Data on disk", func(m speeds) figure { return megabytes(m.disk) }},
	{"Data on disk ÷ indexed text", func(m speeds) figure { return quotient(float64(m.disk), float64(m.text)) }},
}

// describe returns the table, and what a reader must know to trust it.
func (s speedRun) describe(hardware string, ours, theirs speeds) string {
	table := newComparison("semble")
	for _, row := range speedRows {
		table.add(row.measure, row.of(ours), row.of(theirs))
	}
	notes := []string{
		"Hardware: " + hardware,
		"Corpus: " + s.root + ", in the page cache",
		"CodeNavi: " + ours.about,
		"semble: " + theirs.about,
		fmt.Sprintf("Searches: %d queries × %d, each with the query's embedding. CodeNavi is timed by a client, over HTTP. "+
			"%d more were timed as the vectors began to fill", len(queries), s.rounds, len(ours.searchFilling)),
		fmt.Sprintf("Memory is resident memory, summed over child processes; settled is after a pause of %s, and a peak is the most until then. "+
			"A megabyte is a million bytes, and a dash means not measured", s.settle),
	}
	if len(theirs.search) > 0 {
		notes = append(notes, "semble's searches are timed inside its process. It is searchable only once it has all vectors. "+
			"Its cold start and memory leave out saving the index, which CodeNavi's include")
	}
	if s.skipVectors {
		notes = append(notes, "CodeNavi's vectors were not awaited: embedding may have run beside its timings, and its data holds only those that were made")
	}
	return table.String() + footnotes(notes)
}
