package redact

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

var (
	configExtensions = []string{
		".yml", ".yaml", ".json", ".jsonc", ".toml", ".ini", ".cfg", ".conf", ".config", ".cnf", ".properties", ".xml", ".env", ".envrc",
		".tfvars", ".npmrc", ".pypirc", ".service", ".sh", ".bash", ".zsh", ".bashrc", ".zshrc", ".profile",
	}
	configNames = []string{"dockerfile", "containerfile", "credentials", "config"}
	// variantExtensions follow a file's real extension, as in settings.yml.example.
	variantExtensions = []string{".example", ".sample", ".template", ".dist", ".defaults", ".local", ".bak", ".orig"}
)

func isConfig(name string) bool {
	name = strings.ToLower(path.Base(name))
	if ext := path.Ext(name); slices.Contains(variantExtensions, ext) {
		name = strings.TrimSuffix(name, ext)
	}
	return slices.Contains(configExtensions, path.Ext(name)) || slices.Contains(configNames, name) || strings.HasPrefix(name, ".env")
}

var (
	// placeholder matches a reference to a secret that is kept elsewhere, and what examples show in a secret's place.
	placeholder = regexp.MustCompile(`^(?:` + strings.Join([]string{
		`\$[A-Z_][A-Z0-9_]*`, `\$[a-z_]+`, `\$\d`, `.*(?:\$\{|\$\(|\{\{|#\{|<%).*`, // variables and templates
		`\{.*`, `\[.*`, `<.*>`, `%(?:[a-z]|\(.*|.*%)`, `@[\w.]+@`, `@\w+/.*`, `\+.*\+`, // other substitutions, and nested values
		`![A-Za-z]+ .*`, `[*&][a-z_-]+`, `ENC[(\[].*`, // YAML's tags and anchors, and encrypted values
		`[A-Z_]+_(?:PASSWORD|PASSPHRASE|SECRET|TOKEN|KEY)`, `(?:\\u[[:xdigit:]]{4})+`, // a variable's name, and symbols
		`[*xX.]+`, `(?i:your[_ -].*|true|false|null|none|nil|required|optional|inherit|string|pass|password|passwd|pwd|secret|token)`,
	}, "|") + `)$`)
	// location matches a path, a URL, an ARN, or a range of versions in a list of dependencies.
	location = regexp.MustCompile(`^(?:[.~]{0,2}(?:/[a-z0-9_.-]+)+|[a-z]+://.*|arn:.*|[~^>=]*\d+\.\d+\.[\w.-]+)$`)
	// label matches the name of a field, header or variable that holds a secret.
	label = regexp.MustCompile(`^[A-Za-z_.:/-]*(?:(?:^|[_.:/-])(?i:password|passwd|passphrase|secret|token|key|api_?key|access)|` +
		`Password|Passphrase|Secret|Token|Key)[A-Za-z_.:/-]*$`)
)

// maxJudged is how much of a value the patterns look at.
const maxJudged = 256

func isPlaceholder(value []byte) bool { return placeholder.Match(value[:min(len(value), maxJudged)]) }

// isSecret judges the literal given to a name that ends in a secretWord. The bar is higher in code than in configuration.
func isSecret(value []byte, config, ambiguous bool) bool {
	value = value[:min(len(value), maxJudged)]
	spaced := bytes.ContainsAny(value, " \t")
	switch {
	case len(value) < 4:
		return false
	case ambiguous && (len(value) < 16 || spaced || !bytes.ContainsAny(value, digits) || bytes.ContainsAny(value, "()")):
		return false
	case !config && (len(value) < 6 || spaced || label.Match(value) || strings.IndexByte(",).", value[0]) >= 0):
		return false // a first byte like these shows that the quote closed a string
	case spaced && (strings.IndexByte(" ;,).", value[0]) >= 0 || isSentence(value)):
		return false
	}
	return !isPlaceholder(value) && !location.Match(value)
}

// isSentence tells a message or a translation from a passphrase.
func isSentence(value []byte) bool {
	return value[0] >= utf8.RuneSelf || 'A' <= value[0] && value[0] <= 'Z' && !bytes.ContainsAny(value[:bytes.IndexAny(value, " \t")], digits)
}
