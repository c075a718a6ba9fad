package api

// ListCalls answers with []CallRow, in the order of paths and then of the text. A page is whole files. If Answer.Truncated is set,
// the next page is the one after its last row's file.
var ListCalls = declare[ListCallsArgs](Tool{
	Name: "list_calls", Title: "List every call, with what it resolves to", Group: GroupRelations, Command: "calls", Entity: "call",
	Description: "List the call sites of some files, each with the definitions that it names. " +
		"A call through an interface names the interface's method.",
})

// ListCallsArgs are the arguments of list_calls.
type ListCallsArgs struct {
	Path  string `json:"path" cli:"PATH" doc:"Only paths with this prefix"`
	After string `json:"after" doc:"Only paths that sort after this one"`
	Limit int    `json:"limit" default:"2000" doc:"End with the file that reaches this many rows, up to 20000"`
	All   bool   `json:"all" default:"false" doc:"List uses, extends and implements too"`
	InCodebase
}

// A CallRow is one place that refers to something.
type CallRow struct {
	FilePath string `json:"file_path"`
	// Line and Column, which counts bytes from 1, are where Name is written.
	Line   int    `json:"line"`
	Column int    `json:"column"`
	Name   string `json:"name"`
	// Relation is calls, uses, extends or implements.
	Relation string `json:"relation"`
	// Verdict is resolved (it means the targets), ambiguous (one of them), outside (something that the codebase does not declare),
	// indirect (whatever a variable holds) or unknown.
	Verdict string `json:"verdict"`
	// Caller is a qualified name. It is empty at the top level.
	Caller  string       `json:"caller,omitempty"`
	Targets []CallTarget `json:"targets,omitempty"`
}

// A CallTarget is a definition that a CallRow names.
type CallTarget struct {
	FilePath      string `json:"file_path"`
	LineStart     int    `json:"line_start"`
	LineEnd       int    `json:"line_end"`
	NameLine      int    `json:"name_line"`
	Kind          string `json:"kind"`
	QualifiedName string `json:"qualified_name"`
}
