package api

import "reflect"

// Reach is the arguments that bound a blast radius.
type Reach struct {
	Depth int `json:"depth" default:"2" doc:"Hops to follow, up to 4"`
	Limit int `json:"limit" default:"100" doc:"Most files, up to 500"`
}

// ImpactAnalysis answers with an Impact.
var ImpactAnalysis = declare[ImpactArgs](Tool{
	Name: "impact_analysis", Title: "Find what a change would affect", Group: GroupRelations, Command: "impact", Entity: "impact",
	Description: "List the files and tests that depend on a symbol or a file, and warn of hubs. Use it before a refactoring or a rename.",
	structured:  reflect.TypeFor[Impact](),
})

// ImpactArgs are the arguments of impact_analysis.
type ImpactArgs struct {
	Target string `json:"target" required:"true" cli:"TARGET" doc:"A file's path, or a symbol: name, Type.member, path:name or path:line"`
	Reach
	InCodebase
}

// An Impact is the structured answer of impact_analysis.
type Impact struct {
	OK         bool   `json:"ok"`
	Error      string `json:"error,omitempty"`
	Target     string `json:"target"`
	TargetKind string `json:"target_kind"` // symbol or file
	Codebase   string `json:"codebase"`
	// Definitions are those of a symbol.
	Definitions []Definition `json:"definitions,omitempty"`
	// HubTarget is set if the target is a hub or has one. TargetHubs are the best connected of those.
	HubTarget  bool  `json:"hub_target"`
	TargetHubs []Hub `json:"target_hubs,omitempty"`
	Depth      int   `json:"depth"`
	// Total counts the affected files, whether or not they are listed, and Tests those of them that are tests.
	Total    int            `json:"total"`
	Tests    int            `json:"tests"`
	Affected []AffectedFile `json:"affected"`
	// Guesses are the other files that have a match by name alone.
	Guesses      []AffectedFile `json:"guesses,omitempty"`
	Capped       bool           `json:"capped"`
	CoverageNote string         `json:"coverage_note,omitempty"`
	Notes        []string       `json:"notes,omitempty"`
}

// An AffectedFile has code that depends on what changes.
type AffectedFile struct {
	File   string `json:"file"`
	IsTest bool   `json:"is_test"`
	// Depth is the fewest hops that lead to it.
	Depth int `json:"depth"`
	// Via names the nearest of its symbols that are affected, and MoreVia counts the rest. Hubs names those that are hubs.
	Via     []string `json:"via"`
	MoreVia int      `json:"more_via,omitempty"`
	Hubs    []string `json:"hubs,omitempty"`
	// Dispatched is set if it is reached only by way of a call through an interface or a base, which may run another implementation.
	Dispatched bool `json:"dispatched,omitempty"`
}

// A Hub is one of the best connected symbols of a codebase.
type Hub struct {
	Symbol string `json:"symbol"`
	File   string `json:"file"`
	// Degree counts its callers and callees.
	Degree int `json:"degree"`
}

// DiffImpact answers with a ChangeImpact.
var DiffImpact = declare[DiffArgs](Tool{
	Name: "diff_impact", Title: "Find what a diff affects", Group: GroupRelations, Command: "diff-impact", Entity: "impact",
	Description: "List the symbols that a unified diff changes, and the files and tests that depend on them. " +
		"The change may be on disk already, or not yet. Use it before a commit or in a review.",
	structured: reflect.TypeFor[ChangeImpact](),
})

// DiffArgs are the arguments of diff_impact.
type DiffArgs struct {
	Diff string `json:"diff" required:"true" document:"true" cli:"FILE" doc:"Output of git diff, diff -u or svn diff, up to 512 KiB"`
	Reach
	InCodebase
}

// A ChangeImpact is the structured answer of diff_impact.
type ChangeImpact struct {
	OK       bool          `json:"ok"`
	Error    string        `json:"error,omitempty"`
	Codebase string        `json:"codebase"`
	Changed  []ChangedFile `json:"changed"`
	// Unknown are the changed files whose impact cannot be told.
	Unknown     []UnknownFile `json:"unknown"`
	ChangedHubs []Hub         `json:"changed_hubs,omitempty"`
	Depth       int           `json:"depth"`
	// Internal are the changed files in which other symbols are affected.
	Internal []AffectedFile `json:"internal"`
	// Total counts the affected files outside the diff, whether or not they are listed, and Tests those of them that are tests.
	Total    int            `json:"total"`
	Tests    int            `json:"tests"`
	Affected []AffectedFile `json:"affected"`
	// Guesses are the other files that have a match by name alone.
	Guesses      []AffectedFile `json:"guesses,omitempty"`
	Capped       bool           `json:"capped"`
	CoverageNote string         `json:"coverage_note,omitempty"`
	Notes        []string       `json:"notes,omitempty"`
}

// A ChangedFile is one of a diff's that the call graph covers.
type ChangedFile struct {
	File        string `json:"file"`
	Status      string `json:"status"` // modified, added, removed or renamed
	RenamedFrom string `json:"renamed_from,omitempty"`
	// Symbols leaves out the members of those that are added or removed. MoreSymbols counts those that are not listed for their number.
	Symbols     []ChangedSymbol `json:"symbols"`
	MoreSymbols int             `json:"more_symbols,omitempty"`
	// Note says what is not known of the change.
	Note string `json:"note,omitempty"`
}

// A ChangedSymbol is one that a diff changes.
type ChangedSymbol struct {
	Symbol string `json:"symbol"`
	Kind   string `json:"kind"`
	Status string `json:"status"` // modified, added or removed
}

// An UnknownFile is one of a diff's that the call graph cannot see into.
type UnknownFile struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}
