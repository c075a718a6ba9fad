package entrypoint

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/codenavi/codenavi/internal/api"
	"github.com/codenavi/codenavi/internal/index"
)

var (
	configPath = regexp.MustCompile(`(?i)\.(conf|vhost|nginx)(\.\w+)?$|(^|/)sites-(available|enabled)/`)
	comment    = regexp.MustCompile(`#.*`)
	hostStart  = regexp.MustCompile(`(?i)\bserver\s*\{|<VirtualHost\b`)
	hostName   = regexp.MustCompile(`(?im)(?:^|[;{}])\s*(?:server_name|ServerName)[ \t]+([^;\n]+)`)
	hostRoot   = regexp.MustCompile(`(?im)(?:^|[;{}])\s*(?:root|DocumentRoot)[ \t]+([^;\n]+)`)
	// subpath matches an nginx block for less than the whole site, whose root is not the host's.
	subpath = regexp.MustCompile(`\blocation\s+(?:[^/\s{]|/[^\s{])[^{]*\{[^}]*\}`)
)

func isServerConfig(f *index.File) bool {
	return !f.Language.HasSymbols() && configPath.MatchString(f.Path)
}

// virtualHosts pairs each host of an nginx or Apache configuration with its document root.
func virtualHosts(f *index.File) []api.EntryPoint {
	var found []api.EntryPoint
	text := comment.ReplaceAllString(string(f.Text.Append(nil)), "")
	for _, block := range hostStart.Split(text, -1)[1:] {
		if root := valueOf(hostRoot, subpath.ReplaceAllString(block, ";")); root != "" {
			name := cmp.Or(valueOf(hostName, block), "default")
			found = append(found, api.EntryPoint{FilePath: f.Path, Kind: virtualHost, Detail: name + " → " + root})
		}
	}
	return found
}

func valueOf(directive *regexp.Regexp, block string) string {
	if match := directive.FindStringSubmatch(block); match != nil {
		return strings.Trim(match[1], " \t\"'")
	}
	return ""
}
