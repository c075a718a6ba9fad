package redact

import "bytes"

const (
	privateKeyLabel = "PRIVATE KEY"
	armour          = "-----"

	// A key's lines are 64 to 76 bytes long; few names in code reach keyLine.
	keyLine = 40
	// maxKeyGap is the most that may come before or between them: headers, indentation, the quotes and operators of a language.
	maxKeyGap = 256
)

var base64 = setOf(alphanumeric + "+/=")

// privateKey redacts the body of a PEM or PGP block. It replaces each run of base64 and keeps what lies between,
// so a key in a string literal leaves the code around it whole, and code that only names the header is untouched.
func (s *scanner) privateKey(at int) {
	const longestKind = len("-----BEGIN ENCRYPTED ")
	start := at + len(privateKeyLabel)
	if s.hasAt(start, " BLOCK") {
		start += len(" BLOCK")
	}
	if !s.hasAt(start, armour) || !bytes.Contains(s.text[max(0, at-longestKind):at], []byte("-BEGIN ")) {
		return
	}
	start += len(armour)

	end := start // of the last full line
	bare := true // nothing but base64 and white space so far
	next := start
	for next < len(s.text) && next-end <= maxKeyGap && !s.hasAt(next, armour) {
		from, to := s.base64Run(next)
		if to-from >= keyLine {
			end = to
		} else if to == next && s.text[next] > ' ' {
			bare = false
		}
		next = max(to, next+1)
	}
	if s.hasAt(next, armour+"END ") && (bare || end > start) {
		end = next // the last line is shorter
	}
	for next = start; next < end; {
		from, to := s.base64Run(next)
		if to-from >= 4 {
			s.redact(from, to)
		}
		next = max(to, next+1)
	}
}

// base64Run returns the run that starts at next, or just after an escape there.
func (s *scanner) base64Run(next int) (from, to int) {
	if s.hasAt(next, `\n`) || s.hasAt(next, `\r`) {
		next += 2
	}
	return next, s.span(next, base64)
}
