package tools_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/codenavi/codenavi/internal/api"
)

var refunds = map[string]string{
	"refund.py": "def refund(order):\n    return order.total\n",
	"order.py":  "def cancel(order):\n    refund(order)\n",
	"mail.py":   "def apologise(user):\n    send(user, 'about your refund')\n",
}

func (f *fixture) hits(args string) []api.Hit {
	f.t.Helper()
	return resultOf(f.call("semantic_search", args)).Results
}

func filesOf(hits []api.Hit) (files []string) {
	for _, hit := range hits {
		files = append(files, hit.File)
	}
	return files
}

func voteOn(hit api.Hit, rating int, comment string) string {
	return fmt.Sprintf(`{"query": "refund", "chunk_id": %q, "source_file": %q, "rating": %d, "comment": %s}`, hit.ChunkID, hit.File, rating, inJSON(comment))
}

func TestThreeDownVotesDemoteAHit(t *testing.T) {
	const query = `{"query": "refund"}`
	f := serving(t, refunds)
	before := f.hits(query)
	down, up := voteOn(before[0], -1, ""), voteOn(before[0], 1, "")
	f.call("submit_feedback", down)
	contains(t, f.call("submit_feedback", down).Text, "Recorded -1", "net rating is -2.")
	if got := f.hits(query); !slices.Equal(got, before) {
		t.Errorf("at -2: %v", filesOf(got))
	}

	contains(t, f.call("submit_feedback", down).Text, "net rating is -3, so it is demoted")
	f.write("app/refund.py", "\n\n"+refunds["refund.py"])
	rows := f.call("semantic_search", `{"query": "refund", "explain": true}`).Data.([]api.SearchRow)
	for i, row := range rows {
		signalled := slices.ContainsFunc(row.Signals, func(s api.Signal) bool { return s.Name == "demoted" })
		if row.ChunkID != before[(i+1)%3].ChunkID || signalled != (i == 2) {
			t.Errorf("at -3, hit %d is %+v", i, row)
		}
	}
	if got := f.hits(`{"query": "refund", "limit": 1}`); len(rows) != 3 || !slices.Equal(got, before[1:2]) {
		t.Errorf("at -3 there are %d hits, and the best is %v", len(rows), filesOf(got))
	}

	f.call("submit_feedback", up)
	if got := filesOf(f.hits(query)); !slices.Equal(got, filesOf(before)) {
		t.Errorf("back at -2: %v", got)
	}
	f.call("submit_feedback", up)
	contains(t, f.refusal("submit_feedback", up), "rate limit", "5 ratings in 5 minutes", "not recorded", "Try again in")
	contains(t, f.call("feedback_stats", "").Text, "Total votes: 5 (2 up, 3 down) on 1 chunk")
}

func TestBadVotesAreRefused(t *testing.T) {
	f := serving(t, refunds)
	hit := f.hits(`{"query": "refund"}`)[0]
	for args, want := range map[string]string{
		voteOn(hit, 0, ""):                                                                   "must be 1 or -1, not 0",
		voteOn(hit, -5, ""):                                                                  "must be 1 or -1, not -5",
		voteOn(hit, 1, strings.Repeat("é", 2001)):                                            "the limit is 2000",
		voteOn(api.Hit{ChunkID: "refund", File: hit.File}, 1, ""):                            "is not a chunk id",
		voteOn(api.Hit{ChunkID: hit.ChunkID, File: "refund"}, 1, ""):                         "no indexed file has the path 'refund'",
		`{"query": "refund", "chunk_id": "` + hit.ChunkID + `", "source_file": "refund.py"}`: "rating",
	} {
		contains(t, f.refusal("submit_feedback", args), want)
	}
	contains(t, f.call("feedback_stats", "").Text, "No result has been rated.")
}

func TestAVoteAsTypedOrOutOfDate(t *testing.T) {
	f := serving(t, refunds)
	hit := f.hits(`{"query": "refund"}`)[0]
	for i, file := range []string{"./" + hit.File, f.path("app/" + hit.File)} {
		args := fmt.Sprintf(`{"query": "refund", "chunk_id": " %s", "source_file": %q, "rating": "+1"}`, strings.ToUpper(hit.ChunkID), file)
		if answer := f.call("submit_feedback", args); answer.Data.(api.Receipt).Net != i+1 || len(answer.Notes) > 0 {
			t.Errorf("%s: %s", args, answer.Text)
		}
	}
	f.write("app/"+hit.File, "def refund(order):\n    return 0\n")
	contains(t, f.call("submit_feedback", voteOn(hit, 1, "")).Text, "Recorded +1", "moves no result")
}

func TestAVoteUnderTheWrongFileMovesNothing(t *testing.T) {
	f := serving(t, refunds)
	f.write("app/other.py", "x = 1\n")
	hit := f.hits(`{"query": "refund"}`)[0]
	mistaken := hit
	mistaken.File = "other.py"
	for range 3 {
		contains(t, f.call("submit_feedback", voteOn(mistaken, -1, "")).Text, "moves no result")
	}
	if best := f.hits(`{"query": "refund"}`)[0]; best != hit {
		t.Errorf("the best hit was %+v, and is %+v", hit, best)
	}
}

func TestVotesBelongToTheirCodebase(t *testing.T) {
	f := serving(t, refunds)
	f.write("web/refund.py", refunds["refund.py"])
	f.serve("web")
	hit := f.hits(`{"query": "refund", "codebase": "web"}`)[0]
	contains(t, f.call("submit_feedback", voteOn(hit, 1, "just\nright: password=Zq7xK2mVt9Lw4RbN")).Text, "[web] refund.py")

	f.caller.Scope = "web"
	stats := f.call("feedback_stats", "").Text
	if contains(t, stats, "+1  "+hit.ChunkID, `"just\nright: password=`); strings.Contains(stats, "Zq7xK2") {
		t.Errorf("a secret is kept:\n%s", stats)
	}
	f.caller.Scope = "app"
	contains(t, f.call("feedback_stats", "").Text, "No result has been rated.")
	contains(t, f.call("submit_feedback", voteOn(hit, -1, "")).Text, "moves no result")
	f.caller.Scope = "web"
	contains(t, f.call("feedback_stats", "").Text, "(1 up, 0 down)")
}
