package api

// GenerateClaudeMD answers with a Summary.
var GenerateClaudeMD = declare[InCodebase](Tool{
	Name: "generate_claude_md", Title: "Draft a CLAUDE.md", Group: GroupBrowse, Command: "claude-md", Entity: "summary",
	Description: "Draft a project summary in Markdown: languages, folders, entry points, key classes and functions, " +
		"and configuration files. It returns the text and writes no file.",
})

// A Summary is an Overview with what a newcomer should read first. The sections that were not asked for are absent.
type Summary struct {
	Overview
	// Folders has the Directories, each large one followed by its largest subfolders. A count covers all that is under its folder.
	Folders []Tally `json:"folders,omitempty"`
	// KeyClasses and KeyFunctions are those that the most other source files mention.
	KeyClasses    []KeySymbol `json:"key_classes,omitempty"`
	KeyFunctions  []KeySymbol `json:"key_functions,omitempty"`
	Configuration []string    `json:"configuration_files,omitempty"`
}

// Percent returns a tally's share of the codebase's chunks, rounded.
func (s *Summary) Percent(t Tally) int { return (100*t.Chunks + s.Chunks/2) / max(s.Chunks, 1) }

// A KeySymbol is a definition that much of a codebase relies on.
type KeySymbol struct {
	Name      string `json:"name"`
	Kind      string `json:"kind"`
	FilePath  string `json:"file_path"`
	LineStart int    `json:"line_start"`
	LineEnd   int    `json:"line_end"`
}
