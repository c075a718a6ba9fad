package grammar

import (
	"embed"
	"unsafe"

	kotlin "github.com/tree-sitter-grammars/tree-sitter-kotlin/bindings/go"
	c "github.com/tree-sitter/tree-sitter-c/bindings/go"
	cpp "github.com/tree-sitter/tree-sitter-cpp/bindings/go"
	golang "github.com/tree-sitter/tree-sitter-go/bindings/go"
	java "github.com/tree-sitter/tree-sitter-java/bindings/go"
	javascript "github.com/tree-sitter/tree-sitter-javascript/bindings/go"
	php "github.com/tree-sitter/tree-sitter-php/bindings/go"
	python "github.com/tree-sitter/tree-sitter-python/bindings/go"
	ruby "github.com/tree-sitter/tree-sitter-ruby/bindings/go"
	rust "github.com/tree-sitter/tree-sitter-rust/bindings/go"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"github.com/codenavi/codenavi/internal/language"
)

//go:embed */*.scm */language.json
var folders embed.FS

// builtIn lists the parsers that are linked in. Each has a folder named for its ID.
var builtIn = map[language.ID]func() unsafe.Pointer{
	language.C:          c.Language,
	language.CPP:        cpp.Language,
	language.Go:         golang.Language,
	language.Java:       java.Language,
	language.JavaScript: javascript.Language,
	language.Kotlin:     kotlin.Language,
	language.PHP:        php.LanguagePHP,
	language.Python:     python.Language,
	language.Ruby:       ruby.Language,
	language.Rust:       rust.Language,
	language.TSX:        typescript.LanguageTSX,
	language.TypeScript: typescript.LanguageTypescript,
}
