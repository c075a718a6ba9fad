package api

// ReadFile answers with a FileText.
var ReadFile = declare[ReadArgs](Tool{
	Name: "read_file", Title: "Read a file", Group: GroupBrowse, Lean: true, Command: "read", Entity: "file",
	Description: "Read a file, or a range of its lines, with line numbers and with secrets redacted. Use it after a search.",
})

// ReadArgs are the arguments of read_file.
type ReadArgs struct {
	Path      string `json:"path" required:"true" alias:"file_path" cli:"PATH" doc:"Path from the codebase's root (required)"`
	StartLine int    `json:"start_line" default:"0" cli:"start" doc:"First line, from 1"`
	EndLine   int    `json:"end_line" default:"0" cli:"end" doc:"Last line; 0 reads on for up to 2000 lines"`
	InCodebase
}

// A FileText is a range of a file's lines.
type FileText struct {
	FilePath   string `json:"file_path"`
	Codebase   string `json:"codebase"`
	Language   string `json:"language"`
	LineStart  int    `json:"line_start"`
	LineEnd    int    `json:"line_end"`
	TotalLines int    `json:"total_lines"`
	Content    string `json:"content"`
}

// ListDirectory answers with []DirectoryRow.
var ListDirectory = declare[ListArgs](Tool{
	Name: "list_directory", Title: "List a folder", Group: GroupBrowse, Lean: true, Command: "ls", Entity: "entry",
	Description: "Show the files and folders under a path as a tree, without ignored files.",
})

// ListArgs are the arguments of list_directory.
type ListArgs struct {
	Path  string `json:"path" cli:"PATH" doc:"Folder; the root by default"`
	Depth int    `json:"depth" default:"2" doc:"Levels to show, up to 5"`
	InCodebase
}

// A DirectoryRow is a file or folder in a listing.
type DirectoryRow struct {
	FilePath string `json:"file_path"`
	Dir      bool   `json:"dir"`
	// Files counts the files in a folder, at any depth.
	Files int `json:"files,omitempty"`
	// Skipped is the reason why a file is not indexed.
	Skipped string `json:"skipped,omitempty"`
}

// CodebaseOverview answers with []Summary.
var CodebaseOverview = declare[OverviewArgs](Tool{
	Name: "codebase_overview", Title: "Describe a codebase", Group: GroupBrowse, Lean: true, Command: "overview", Entity: "overview",
	Description: "Get a codebase's layout and entry points. Use it once to get your bearings in an unfamiliar codebase.",
})

// OverviewArgs are the arguments of codebase_overview.
type OverviewArgs struct {
	Section string `json:"section" default:"structure" enum:"structure,all,languages,files,symbols,entrypoints" doc:"Part to show"`
	InCodebase
}

// An Overview describes one codebase. The sections that were not asked for are absent.
type Overview struct {
	Codebase     string       `json:"codebase"`
	Files        int          `json:"files"`
	Chunks       int          `json:"chunks"`
	Directories  []Tally      `json:"directories,omitempty"`
	Languages    []Tally      `json:"languages,omitempty"`
	LargestFiles []Tally      `json:"largest_files,omitempty"`
	SymbolKinds  []Count      `json:"symbol_kinds,omitempty"`
	EntryPoints  []EntryPoint `json:"entry_points,omitempty"`
}

// A Tally is the size of a folder, a language or a file.
type Tally struct {
	Name   string `json:"name"`
	Files  int    `json:"files"`
	Chunks int    `json:"chunks"`
}

// A Count is how many things go by one name.
type Count struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// An EntryPoint is a place where a program starts.
type EntryPoint struct {
	FilePath string `json:"file_path"`
	Kind     string `json:"kind"`
	Detail   string `json:"detail,omitempty"`
}

// ListCodebases answers with []CodebaseStatus.
var ListCodebases = declare[NoArgs](Tool{
	Name: "list_codebases", Title: "List codebases", Group: GroupBrowse, Lean: true, Command: "codebases", Entity: "codebase",
	Description: "List the codebases that are served, with their paths and sizes.",
})
