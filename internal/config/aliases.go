package config

import (
	"strings"

	"github.com/tailscale/hujson"
)

const aliasesKey = "aliases"

// aliases returns the other names of each word or phrase. A phrase that is given twice has the names of both.
func (f *file) aliases() (map[string][]string, error) {
	const example = `{"login": ["signin", "authenticate"]}`
	v := f.root.Find("/" + aliasesKey)
	if v == nil || v.Value.Kind() == 'n' {
		return nil, nil
	}
	object, ok := v.Value.(*hujson.Object)
	if !ok {
		return nil, f.errorAt(*v, "%s: give an object, such as %s", aliasesKey, example)
	}
	aliases := map[string][]string{}
	for _, member := range object.Members {
		phrase := strings.TrimSpace(nameOf(member))
		if phrase == "" {
			return nil, f.errorAt(member.Name, "%s: this key is blank; give a word or a phrase, as in %s", aliasesKey, example)
		}
		names := []hujson.Value{member.Value}
		if list, ok := member.Value.Value.(*hujson.Array); ok {
			names = list.Elements
		}
		for _, name := range names {
			literal, _ := name.Value.(hujson.Literal)
			if literal.Kind() != '"' || strings.TrimSpace(literal.String()) == "" {
				return nil, f.errorAt(name, "%s: the other names of %.80q must be strings that are not blank, as in %s", aliasesKey, phrase, example)
			}
			aliases[phrase] = append(aliases[phrase], strings.TrimSpace(literal.String()))
		}
	}
	return aliases, nil
}
