package grammarbuild

import "github.com/codenavi/codenavi/internal/language"

// A pin is one release of a grammar, as its makers publish it: an archive with generated C in src/.
type pin struct {
	language      language.ID
	name, version string
	onPyPI        bool // and not on npm
	sha256        string
}

// pins lists the grammars that ship, the slowest to compile first. Each has its queries in internal/syntax/grammar.
var pins = []pin{
	{"scala", "tree-sitter-scala", "0.24.0", false, "af83daf86c49a880bc931f1c6e1ae5b099fb48ee51d6d41f18edb5837e1ef61d"},
	{"fortran", "tree-sitter-fortran", "0.6.0", true, "65fea540148ae431335b3920267dffaeeb157ef2b21c0716798c751f6a9e193b"},
	{"sql", "@derekstride/tree-sitter-sql", "0.3.11", false, "20f2670c6bee98c442cf0a2afe6e4965b1a96a7752c89d8a37604c173db0c623"},
	{"csharp", "tree-sitter-c-sharp", "0.23.5", false, "dde5d56fe441a7d64616462c8d741ab4af7874484de6aa74548ac5770c50c414"},
	{"swift", "tree-sitter-swift", "0.7.1", false, "abd89284f1b0f1375ba5efaa9ddf99ad4b16ac91fc7751ef10c5f013cca06f8c"},
	{"haskell", "tree-sitter-haskell", "0.23.1", false, "9e4d54fd3c0a781b712feab91d7ecf1c335c90777f29b991df83f9464ba11d73"},
	{"shell", "tree-sitter-bash", "0.25.1", false, "d4b2819508ea97cb8953fff7e304a610d443007bd395c8f03a15de9a8ae4a6f9"},
	{"elixir", "tree-sitter-elixir", "0.3.5", false, "f89db8ca50495f21b550ce3f65c9f8c00495bd0e3b9f86644f2d06d04d3188f2"},
	{"zig", "@tree-sitter-grammars/tree-sitter-zig", "1.1.2", false, "2512a88611e400dbafb9cb79b247c7f2671ed034e1714b33df29712ee93e534c"},
	{"lua", "@tree-sitter-grammars/tree-sitter-lua", "0.4.1", false, "5029b9b0bfa1d73db8ae288347da5e012316ecc544c1b8f06349c9c1dd247c89"},
}
