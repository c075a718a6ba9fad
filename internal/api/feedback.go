package api

import "time"

// SubmitFeedback answers with a Receipt.
var SubmitFeedback = declare[FeedbackArgs](Tool{
	Name: "submit_feedback", Title: "Rate a search result", Group: GroupFeedback, Effect: Additive, Command: "feedback-submit", Entity: "vote",
	Description: "Rate a result of semantic_search as helpful or not. A chunk whose net rating is below -2 goes behind the other results " +
		"of every later search. A chunk takes 5 ratings in 5 minutes.",
})

// FeedbackArgs are the arguments of submit_feedback.
type FeedbackArgs struct {
	Query      string `json:"query" required:"true" cli:"QUERY" doc:"The query that found the result"`
	ChunkID    string `json:"chunk_id" required:"true" cli:"CHUNK_ID" doc:"The result's chunk_id"`
	SourceFile string `json:"source_file" required:"true" cli:"FILE" doc:"The result's source_file"`
	Rating     int    `json:"rating" required:"true" signed:"true" doc:"1 if it helped, -1 if not"`
	Comment    string `json:"comment" doc:"Why, in up to 2000 characters"`
}

// A Receipt says where a vote has left its chunk.
type Receipt struct {
	ChunkID  string `json:"chunk_id"`
	FilePath string `json:"file_path"`
	Codebase string `json:"codebase"`
	Rating   int    `json:"rating"`
	Net      int    `json:"net_rating"`
	Demoted  bool   `json:"demoted"`
}

// FeedbackStats answers with a FeedbackSummary.
var FeedbackStats = declare[NoArgs](Tool{
	Name: "feedback_stats", Title: "Sum up the ratings", Group: GroupFeedback, Command: "feedback-stats", Entity: "feedback",
	Description: "Show the totals of the ratings, the best and worst rated chunks, those that are demoted, and the latest comments.",
})

// A FeedbackSummary sums up the votes. Its lists are cut short, and its counts are not.
type FeedbackSummary struct {
	Votes         int          `json:"votes"`
	Up            int          `json:"up"`
	Down          int          `json:"down"`
	Chunks        int          `json:"chunks"`
	DemotedChunks int          `json:"demoted_chunks"`
	Top           []RatedChunk `json:"top_rated"`
	Bottom        []RatedChunk `json:"bottom_rated"`
	Demoted       []RatedChunk `json:"demoted"`
	Comments      []Comment    `json:"recent_comments"` // the newest first
}

// A RatedChunk is a chunk that has votes.
type RatedChunk struct {
	ChunkID  string `json:"chunk_id"`
	FilePath string `json:"file_path"`
	Codebase string `json:"codebase"`
	Net      int    `json:"net_rating"`
	Votes    int    `json:"votes"`
}

// A Comment is a vote that gave its reason.
type Comment struct {
	ChunkID  string    `json:"chunk_id"`
	FilePath string    `json:"file_path"`
	Codebase string    `json:"codebase"`
	Rating   int       `json:"rating"`
	Query    string    `json:"query"`
	Text     string    `json:"comment"`
	At       time.Time `json:"at"`
}

// SearchAnalytics answers with an Analytics.
var SearchAnalytics = declare[AnalyticsArgs](Tool{
	Name: "search_analytics", Title: "Sum up the query log", Group: GroupFeedback, Command: "analytics", Entity: "analytics",
	Description: "Show the commonest queries of semantic_search, those that found nothing, the aliases that were used, " +
		"and the queries that were repeated within 5 minutes.",
})

// AnalyticsArgs are the arguments of search_analytics.
type AnalyticsArgs struct {
	Since string `json:"since" doc:"Only searches from this day on, as YYYY-MM-DD, or from a time in RFC 3339"`
	Top   int    `json:"top" default:"20" doc:"Most rows in each section"`
}

// Analytics sum up the query log.
type Analytics struct {
	TopQueries        AnalyticsSection `json:"top_queries"`
	ZeroResultQueries AnalyticsSection `json:"zero_result_queries"`
	AliasExpansions   AnalyticsSection `json:"alias_expansions"` // its rows are aliases, not queries
	Retries           AnalyticsSection `json:"retries"`
}

// An AnalyticsSection counts the searches of one kind.
type AnalyticsSection struct {
	Searches int `json:"searches"`
	// Distinct counts the rows that there would be without a limit.
	Distinct int     `json:"distinct"`
	Rows     []Count `json:"rows"`
}

// ClearAnalytics answers with no data.
var ClearAnalytics = declare[NoArgs](Tool{
	Name: "clear_analytics", Title: "Empty the query log", Group: GroupFeedback, Effect: Destructive, Command: "analytics-clear", Entity: "analytics",
	Description: "Delete every logged search, of every codebase. Ratings stay, and so do the searches in backups.",
})
