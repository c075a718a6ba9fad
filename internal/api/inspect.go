package api

// Explain answers with an Explanation.
var Explain = declare[ExplainArgs](Tool{
	Name: "explain", Title: "Say whether a file is indexed, or why not", Group: GroupIndex, Command: "explain", Entity: "explanation",
	Description: "Say whether a file or folder is indexed, or which rule or limit left it out and how to change that.",
})

// ExplainArgs are the arguments of explain.
type ExplainArgs struct {
	Path string `json:"path" required:"true" cli:"PATH" doc:"File or folder"`
	InCodebase
}

// An Explanation accounts for one path.
type Explanation struct {
	FilePath string `json:"file_path"`
	Codebase string `json:"codebase"`
	Dir      bool   `json:"dir"`
	Indexed  bool   `json:"indexed"`

	// Reason and Detail say why SkippedPath, which is the path or a folder above it, is left out.
	Reason      string `json:"reason,omitempty"`
	Detail      string `json:"detail,omitempty"`
	SkippedPath string `json:"skipped_path,omitempty"`

	Language string   `json:"language,omitempty"`
	Role     string   `json:"role,omitempty"`
	Files    int      `json:"files"`
	Skipped  int      `json:"skipped"` // files and folders inside a folder
	Chunks   int      `json:"chunks"`
	Symbols  int      `json:"symbols"`
	Warnings []string `json:"warnings,omitempty"`
}

// Verify answers with []Verdict. Differences that remain are an error.
var Verify = declare[VerifyArgs](Tool{
	Name: "verify", Title: "Compare the index with a fresh one", Group: GroupIndex, Effect: Repeatable, Command: "verify", Entity: "verdict",
	Description: "Read and parse every file again, and compare files, skips, symbols, postings, vectors and the stored copy with the live index. " +
		"Searches and edits go on meanwhile.",
})

// VerifyArgs are the arguments of verify.
type VerifyArgs struct {
	Repair bool `json:"repair" default:"false" doc:"Mend what differs"`
	ReindexTarget
}

// A Verdict says that a codebase's index equals a fresh one.
type Verdict struct {
	Codebase string `json:"codebase"`
	Files    int    `json:"files"`
	// Repaired lists the first of the differences that were mended, and Repairs counts them all.
	Repaired []string `json:"repaired"`
	Repairs  int      `json:"repairs"`
}
