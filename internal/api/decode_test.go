package api

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"
)

// decoder hides a declaration's argument type, so that one table can hold any tool.
func decoder[A any](d Declaration[A]) func(string) (any, error) {
	return func(object string) (any, error) {
		args, err := ParseArguments([]byte(object))
		if err != nil {
			return nil, err
		}
		return d.Decode(args)
	}
}

func TestDecodeAcceptsWhatModelsSend(t *testing.T) {
	grep, search := decoder(GrepSearch), decoder(SemanticSearch)
	excluding := func(prefixes ...string) GrepArgs {
		return GrepArgs{Pattern: "x", MaxResults: 50, PathExclude: prefixes}
	}
	for _, c := range []struct {
		decode func(string) (any, error)
		object string
		want   any
	}{
		{search, `{"query":"q"}`, SearchArgs{Query: "q", Limit: 10}},
		{search, `{"query":"q","limit":null,"max_chars":"","source_type_filter":""}`, SearchArgs{Query: "q", Limit: 10}},
		{search, `{"query":404,"limit":" 7 ","max_chars":2e3}`, SearchArgs{Query: "404", Limit: 7, MaxChars: 2000}},
		{search, `{"query":"null","limit":5.0}`, SearchArgs{Query: "null", Limit: 5}},
		{search, `{"query":"[1]","limit":1e30}`, SearchArgs{Query: "[1]", Limit: math.MaxInt32}},
		{search, `{"query":"q","limit":0,"source_type_filter":" Doc"}`, SearchArgs{Query: "q", SourceTypeFilter: "doc"}},
		{search, `{"query":"q","source_filter":"a/","codebase":"app"}`,
			SearchArgs{Query: "q", Limit: 10, Filters: Filters{SourceFilter: "a/"}, InCodebase: InCodebase{"app"}}},
		{grep, `{"query":" \\d\t","case_sensitive":"True"}`, GrepArgs{Pattern: " \\d\t", MaxResults: 50, CaseSensitive: true}},
		{grep, `{"pattern":"a","query":"b","case_sensitive":0}`, GrepArgs{Pattern: "a", MaxResults: 50}},
		{grep, `{"pattern":"","query":"b"}`, GrepArgs{Pattern: "b", MaxResults: 50}},
		{grep, `{"pattern":"x","path_exclude":["a","b"]}`, excluding("a", "b")},
		{grep, `{"pattern":"x","path_exclude":"[\"a\", \"b\"]"}`, excluding("a", "b")},
		{grep, `{"pattern":"x","path_exclude":"[slug]/"}`, excluding("[slug]/")},
		{grep, `{"pattern":"x","path_exclude":["",null,"a"]}`, excluding("a")},
		{decoder(CodebaseOverview), ``, OverviewArgs{Section: "structure"}},
		{decoder(ListCodebases), `null`, NoArgs{}},
		{decoder(RevealTools), `{"args":{"a":1}}`, RevealArgs{Args: Arguments{"a": []byte("1")}}},
		{decoder(RevealTools), `{"args":"{\"a\": 1}"}`, RevealArgs{Args: Arguments{"a": []byte("1")}}},
	} {
		if got, err := c.decode(c.object); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s\n got %+v, %v\nwant %+v", c.object, got, err, c.want)
		}
	}
}

func TestDecodeNamesTheFault(t *testing.T) {
	grep, search := decoder(GrepSearch), decoder(SemanticSearch)
	for _, c := range []struct {
		decode       func(string) (any, error)
		object, want string
	}{
		{search, `[]`, "not a JSON object"},
		{search, `{"query":`, "not a JSON object"},
		{search, `{}`, `needs the argument "query"`},
		{search, `{"query":""}`, `needs the argument "query"`},
		{search, `{"query":"q","lmit":1}`, "no argument \"lmit\"\nIts arguments are query, limit, source_filter"},
		{search, `{"query":"q","":1}`, `no argument ""`},
		{search, `{"` + strings.Repeat("k", 5000) + `":1}`, `no argument "kkk`},
		{decoder(ListCodebases), `{"codebase":"app"}`, "It takes no arguments"},
		{search, `{"query":["q"]}`, `"query" must be a string`},
		{search, `{"query":"q","limit":-1}`, `"limit" must be a whole number`},
		{search, `{"query":"q","limit":1.5}`, `"limit" must be a whole number`},
		{search, `{"query":"q","limit":"NaN"}`, `"limit" must be a whole number`},
		{search, `{"query":"q","source_type_filter":"tests"}`, "one of code, doc, web"},
		{grep, `{"pattern":"x","case_sensitive":"maybe"}`, "true or false"},
		{grep, `{"pattern":"x","path_exclude":[1]}`, "array of strings"},
		{grep, `{"pattern":"x","path_exclude":[` + strings.Repeat(`"a",`, MaxArrayItems) + `"a"]}`, "the limit is 1000"},
		{grep, `{"pattern":"` + strings.Repeat("x", MaxArgumentBytes) + `\n"}`, "has 65537 bytes, and the limit is 65536"},
		{decoder(RevealTools), `{"args":"name=x"}`, `"args" must be a JSON object`},
	} {
		_, err := c.decode(c.object)
		if e, ok := errors.AsType[*Error](err); !ok || e.Code != CodeInvalid || !strings.Contains(e.Error(), c.want) || len(e.Error()) > 300 {
			t.Errorf("%.80s: got %v, want a short error with %q", c.object, err, c.want)
		}
	}
}

func TestAsError(t *testing.T) {
	known := NotFound("no %s", "file").WithHint("Try %s.", "another")
	if got := AsError(fmt.Errorf("read: %w", known)); got != known || got.Error() != "no file\nTry another." {
		t.Errorf("a wrapped error became %q", got)
	}
	if got := AsError(errors.New("disk")); got.Code != CodeInternal || got.Error() != "disk" {
		t.Errorf("a plain error became %+v", got)
	}
}
