package tools_test

import (
	"strings"
	"testing"
)

func TestSecretsInQueriesAreNotLogged(t *testing.T) {
	const secret = "Zq7xK2mVt9Lw4RbNc3Hd8FgJ5sYp6TaE1uWo" // made up
	f := serving(t, refunds)
	for _, query := range []string{
		"who uses ghp_" + secret, "API_KEY=" + secret, "why does password=" + secret + " fail", `token = "` + secret + `"`,
		"connect to postgres://bob:" + secret + "@db/shop",
		strings.Repeat("long ", 96) + "ghp_" + secret, "how is the password checked",
	} {
		f.call("semantic_search", `{"query": `+inJSON(query)+`}`)
	}
	entries, err := f.Queries.Entries()
	if f.must(err); len(entries) != 7 || entries[6].Query != "how is the password checked" {
		t.Fatalf("the log has %+v", entries)
	}
	for _, e := range entries {
		if strings.Contains(e.Query, secret[:8]) {
			t.Errorf("the log has %q", e.Query)
		}
	}
}
