package gitconfig

import (
	"cmp"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestParseAgreesWithGit(t *testing.T) {
	for _, text := range []string{
		"[core]\n\tbare = false\n\tIgnoreCase\n",
		"; note\r\n[Core] Key=value # note\r\nother = a;b\r\n",
		"[a]\nb = \" x # y \"  \nc = one  two\nd =\ne = \"\" x",
		"[a]\nb = one\\\n two\nc = \\\"\\\\\\t\\n\n",
		"[remote \"Or]ig\\\"in\"]\nurl = x\n[Old.Style]\nkey = y\n",
		"[includeIf \"gitdir:~/my work/\"]\npath = ~/日本語\n",
	} {
		git := exec.CommandContext(t.Context(), "git", "config", "--file=-", "--list", "--null")
		git.Stdin = strings.NewReader(text)
		out, err := git.Output()
		if err != nil {
			t.Fatalf("git config on %q: %v", text, err)
		}
		var got, want strings.Builder
		for entry := range strings.SplitSeq(strings.TrimSuffix(string(out), "\x00"), "\x00") {
			if !strings.Contains(entry, "\n") {
				entry += "\ntrue"
			}
			want.WriteString(entry + "\x00")
		}
		for v := range parse(text) {
			got.WriteString(v.name + "\n" + v.value + "\x00")
		}
		if got.String() != want.String() {
			t.Errorf("%q:\n got %q\nwant %q", text, got.String(), want.String())
		}
	}
}

func TestLoad(t *testing.T) {
	type texts = map[string]string
	excludes := func(path string) string { return "[core]\nexcludesFile = " + path + "\n" }
	const standard = "/home/.config/git/ignore"
	for name, test := range map[string]struct {
		env, files texts
		gitDir     string
		want       Config
	}{
		"no files":         {want: Config{ExcludesFile: standard}},
		"no home":          {env: texts{"HOME": ""}},
		"XDG_CONFIG_HOME":  {env: texts{"XDG_CONFIG_HOME": "/xdg"}, want: Config{ExcludesFile: "/xdg/git/ignore"}},
		"the system's":     {files: texts{"/etc/gitconfig": excludes("/a")}, want: Config{ExcludesFile: "/a"}},
		"not the system's": {env: texts{"GIT_CONFIG_NOSYSTEM": "1"}, files: texts{"/etc/gitconfig": excludes("/a")}, want: Config{ExcludesFile: standard}},
		"the user's wins": {
			files: texts{"/etc/gitconfig": excludes("/a"), "/home/.config/git/config": excludes("/b"), "/home/.gitconfig": excludes("~/c")},
			want:  Config{ExcludesFile: "/home/c"},
		},
		"GIT_CONFIG_GLOBAL": {
			env: texts{"GIT_CONFIG_GLOBAL": "/other"}, files: texts{"/other": excludes("/a"), "/home/.gitconfig": excludes("/b")},
			want: Config{ExcludesFile: "/a"},
		},
		"the repository's wins": {
			files: texts{"/home/.gitconfig": excludes("/a"), "/repo/.git/config": excludes("/b") + "ignoreCase\nbare = yes\n[extensions]\nobjectFormat = sha256"},
			want:  Config{ExcludesFile: "/b", IgnoreCase: true, Bare: true, SHA256: true},
		},
		"a bare repository's worktree": {
			gitDir: "/repo/.git/worktrees/w",
			files:  texts{"/repo/.git/config": "[core]\nbare\n[extensions]\nworktreeConfig", "/repo/.git/worktrees/w/config.worktree": excludes("/a")},
			want:   Config{ExcludesFile: "/a"},
		},
		"a cycle of includes": {
			files: texts{"/home/.gitconfig": "[include]\npath = .gitconfig\npath = .gitconfig\n", "/repo/.git/config": excludes("/a")},
			want:  Config{ExcludesFile: "/a"},
		},
		"a damaged line": {files: texts{"/home/.gitconfig": "[a \"b\n= \"c\n" + excludes("/a") + "["}, want: Config{ExcludesFile: "/a"}},
	} {
		t.Run(name, func(t *testing.T) {
			for _, variable := range []string{"XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM"} {
				t.Setenv(variable, "")
				if err := os.Unsetenv(variable); err != nil {
					t.Fatal(err)
				}
			}
			t.Setenv("HOME", "/home")
			for variable, value := range test.env {
				t.Setenv(variable, value)
			}
			if got := Load(cmp.Or(test.gitDir, "/repo/.git"), "/repo/.git", func(path string) string { return test.files[path] }); got != test.want {
				t.Errorf("got %+v, want %+v", got, test.want)
			}
		})
	}
}
