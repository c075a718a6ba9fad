package redact

import "bytes"

// A tokenShape is a prefix followed by at least length bytes from an alphabet. The prefix stays, to tell what kind of token it was.
type tokenShape struct {
	prefix   string
	alphabet *byteSet
	length   int
}

var (
	base32    = setOf(digits + upperLetters)
	base62    = setOf(alphanumeric)
	base64URL = setOf(alphanumeric + "-_")
	dotted    = setOf(alphanumeric + "-_.")
	urlPath   = setOf(alphanumeric + "/")
)

var tokenShapes = []tokenShape{
	{"AKIA", base32, 16}, {"ASIA", base32, 16}, // AWS
	{"ghp_", base62, 36}, {"gho_", base62, 36}, {"ghu_", base62, 36}, {"ghs_", base62, 36}, {"ghr_", base62, 36}, // GitHub
	{"github_pat_", base64URL, 40},
	{"glpat-", base64URL, 20},                                                    // GitLab
	{"xoxb-", base64URL, 20}, {"xoxp-", base64URL, 20}, {"xapp-", base64URL, 20}, // Slack
	{"hooks.slack.com/services/", urlPath, 40},
	{"sk_live_", base62, 20}, {"rk_live_", base62, 20}, {"whsec_", base62, 24}, // Stripe
	{"sk-", base64URL, 32},                              // OpenAI, Anthropic and others
	{"AIza", base64URL, 35}, {"GOCSPX-", base64URL, 24}, // Google
	{"npm_", base62, 36},
	{"pypi-AgE", base64URL, 50},
	{"hf_", base62, 34}, // Hugging Face
	{"SG.", dotted, 66}, // SendGrid
	{"AGE-SECRET-KEY-1", base32, 58},
	{"Bearer ", dotted, 32},
	{".eyJ", dotted, 40}, // the claims and signature of a JSON Web Token
}

func (t tokenShape) apply(s *scanner, at int) {
	start := at + len(t.prefix)
	// A prefix counts at the start of a word, which may follow an escape such as \n.
	if base62[t.prefix[0]] && base62[s.byteAt(at-1)] && s.byteAt(at-2) != '\\' || start+t.length > len(s.text) {
		return
	}
	body := s.text[start : start+t.length]
	for _, c := range body {
		if !t.alphabet[c] {
			return
		}
	}
	// So short a prefix also starts hyphenated words, such as the names of CSS classes.
	if t.prefix == "sk-" && !bytes.ContainsAny(body, upperLetters) && bytes.ContainsAny(body, "-_") {
		return
	}
	s.redact(start, s.span(start, t.alphabet))
}

var authority = setWithout(" \t\n\r\"'`<>/\\")

// shortestTokenUser is the length from which a URL's user, if all letters and digits, is taken for a token.
const shortestTokenUser = 32

// urlPassword redacts the password in scheme://user:password@host, and a token in the user's place.
// It takes the last @, since people leave them unescaped.
func (s *scanner) urlPassword(at int) {
	start := at + len("://")
	host := bytes.LastIndexByte(s.text[start:s.span(start, authority)], '@')
	if host < 0 {
		return
	}
	user, password, _ := bytes.Cut(s.text[start:start+host], []byte(":"))
	if len(user) >= shortestTokenUser && s.span(start, base62) == start+len(user) {
		s.redact(start, start+len(user))
	}
	if len(password) > 0 && !bytes.ContainsAny(user, "?#") && !isPlaceholder(password) {
		s.redact(start+len(user)+1, start+host)
	}
}
