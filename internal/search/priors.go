package search

import "github.com/codenavi/codenavi/internal/index"

// priors scale a file's scores by its role.
type priors [index.Fixture + 1]float32

// usualPriors suit the usual asker, who wants the code that does the thing.
var usualPriors = priors{
	index.Source: 1, index.Doc: 0.65, index.Example: 0.55, index.Test: 0.45,
	index.Vendored: 0.6, index.Generated: 0.45, index.Fixture: 0.3,
}

// wantedPrior is for a role that the query asks for.
const wantedPrior = 1.4

var roleWords = map[string]index.Role{
	"test": index.Test, "tests": index.Test, "tested": index.Test,
	"docs": index.Doc, "documentation": index.Doc, "documented": index.Doc, "readme": index.Doc, "changelog": index.Doc,
	"example": index.Example, "examples": index.Example,
}

func priorsFor(queryWords []string) priors {
	p := usualPriors
	for _, word := range queryWords {
		if role, ok := roleWords[word]; ok {
			p[role] = wantedPrior
		}
	}
	return p
}
