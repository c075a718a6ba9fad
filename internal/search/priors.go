package search

import (
	"regexp"

	"github.com/codenavi/codenavi/internal/index"
)

// priors scale a file's scores by its role, where files are ordered by one score alone.
type priors [index.Fixture + 1]float32

// usualPriors suit the usual asker, who wants the code that does the thing.
var usualPriors = priors{
	index.Source: 1, index.Doc: 0.65, index.Example: 0.55, index.Test: 0.45,
	index.Vendored: 0.6, index.Generated: 0.45, index.Fixture: 0.3,
}

// wantedPrior is for a role that the query asks for.
const wantedPrior = 1.4

// A roleSet says of each role whether it is in the set.
type roleSet [index.Fixture + 1]bool

func (wanted *roleSet) priors() priors {
	p := usualPriors
	for role := range p {
		if wanted[role] {
			p[role] = wantedPrior
		}
	}
	return p
}

// roleRequests match the ways in which people ask for a kind of file. A bare mention is not enough:
// "how test files are discovered" asks for the code that does it.
var roleRequests = map[index.Role]*regexp.Regexp{
	index.Test:    regexp.MustCompile(`(?i)\b(tests? (cases? )?(for|of|that|which|covering)|(unit|integration|regression|which|what) tests?|tested)\b|^tests\b|\btests\W*$`),
	index.Doc:     regexp.MustCompile(`(?i)\b((docs?|documentation|guide|tutorial) (for|of|on|about)|documented|readme|changelog|release notes)\b|\b(docs|documentation|guide)\W*$`),
	index.Example: regexp.MustCompile(`(?i)\bexamples? (for|of|that|using|showing)\b|^examples?\b|\bexamples?\W*$`),
}

// longestRequest is the length above which a query is a pasted text, in which such words are incidental.
const longestRequest = 200

func rolesWantedBy(query string) (wanted roleSet) {
	if len(query) <= longestRequest {
		for role, request := range roleRequests {
			wanted[role] = request.MatchString(query)
		}
	}
	return wanted
}
