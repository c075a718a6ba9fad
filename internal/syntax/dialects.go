package syntax

import (
	"sync"

	"github.com/codenavi/codenavi/internal/facts"
	"github.com/codenavi/codenavi/internal/language"
	"github.com/codenavi/codenavi/internal/syntax/grammar"
)

// scriptLanguages gives, for a language that holds others, the one whose dialect suits its code.
var scriptLanguages = map[language.ID]language.ID{
	language.Jupyter: language.Python, language.Svelte: language.TypeScript, language.Vue: language.TypeScript,
}

// Dialects returns the dialect of each language that has facts. The result must not be modified.
var Dialects = sync.OnceValue(func() map[language.ID]*facts.Dialect {
	dialects := map[language.ID]*facts.Dialect{}
	for _, id := range language.All() {
		if g, err := grammar.Load(id); err == nil && g.References != "" {
			dialects[id] = &g.Resolution
		}
	}
	for id, script := range scriptLanguages {
		dialects[id] = dialects[script]
	}
	return dialects
})
