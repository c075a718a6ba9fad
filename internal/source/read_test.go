package source_test

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"golang.org/x/sys/unix"

	"github.com/codenavi/codenavi/internal/source"
)

func utf16In(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func utf16LE(text string) string { return utf16In(binary.LittleEndian, "\uFEFF"+text) }

func read(t *testing.T, tree *source.Tree, rel string) source.File {
	t.Helper()
	file, err := tree.Read(rel)
	must(t, err)
	return file
}

func TestNoCodeGoesMissing(t *testing.T) {
	const code = "// café 日本 🙂\n\nfunc Ship() {}\n"
	large := strings.Repeat(code, 20_000)
	withNUL := strings.Repeat(code, 100) + "const end = \"\x00\"\n"
	files := map[string]struct{ saved, want string }{
		"deploy/a.go": {code, code}, "external/a.go": {code, code}, "build/a.go": {code, code}, "日本語 の/a.go": {code, code},
		"UPPER.GO": {code, code}, "script": {code, code}, "a.unknown": {code, code}, "caf\xe9.go": {code, code},
		"bom.go":        {"\uFEFF" + code, code},
		"crlf.go":       {strings.ReplaceAll(code, "\n", "\r\n"), code},
		"cr.go":         {strings.ReplaceAll(code, "\n", "\r"), code},
		"stray-cr.go":   {"a\rb\nc\n", "a\rb\nc\n"},
		"utf16le.go":    {utf16LE(strings.ReplaceAll(large, "\n", "\r\n")), large},
		"utf16be.go":    {utf16In(binary.BigEndian, "\uFEFF"+code), code},
		"no-newline.go": {"func Ship() {}", "func Ship() {}"},
		"empty.go":      {"", ""},
		"large.go":      {large, large},
		"nul.go":        {withNUL, withNUL},
		"a.ipynb":       {notebookWithImage(2_000_000), notebookText},
	}
	s := newSandbox(t).init()
	for name, file := range files {
		s.write(name, file.saved)
	}
	found, tree := s.agreesWithGit(), s.open(source.Options{})
	for name, file := range files {
		got := read(t, tree, name)
		if string(got.Text) != file.want || got.Skip.Skipped() || got.Warning != "" || got.Stat != found[name].Stat {
			t.Errorf("%s: text %.50q, skip %q, warning %q, stat %v", name, got.Text, got.Skip, got.Warning, got.Stat)
		}
	}
}

func TestEncodingSetting(t *testing.T) {
	s := newSandbox(t)
	s.write("latin1.go", "package a\n// caf\xe9\n")
	s.write("bom.go", "\uFEFFcafé")
	s.write("wide.go", utf16In(binary.LittleEndian, "café"))

	tree := s.open(source.Options{})
	got := read(t, tree, "latin1.go")
	if string(got.Text) != "package a\n// caf\uFFFD\n" || !strings.Contains(got.Warning, "not valid UTF-8 (line 2); set the codebase's `encoding`") {
		t.Errorf("text %q, warning %q", got.Text, got.Warning)
	}
	if skip := read(t, tree, "wide.go").Skip; skip.Reason != source.Binary || !strings.Contains(skip.Detail, "`encoding`") {
		t.Errorf("UTF-16 without a mark has the skip %q", skip)
	}
	for _, test := range []struct{ encoding, file, want string }{
		{"latin1", "latin1.go", "package a\n// café\n"},
		{"ISO-8859-1", "bom.go", "café"},
		{"utf-16le", "wide.go", "café"},
	} {
		if got := read(t, s.open(source.Options{Encoding: test.encoding}), test.file); string(got.Text) != test.want || got.Warning != "" {
			t.Errorf("%s as %s: text %q, warning %q", test.file, test.encoding, got.Text, got.Warning)
		}
	}
}

func TestEveryOddFileIsAccountedFor(t *testing.T) {
	s := newSandbox(t)
	s.touch("normal.go", "huge.sql")
	must(t, os.Truncate(s.path("huge.sql"), 1<<32))
	s.write("dump.sql", strings.Repeat("INSERT INTO t VALUES (1, 'some text');\n", 130_000))
	s.write("bundle.js", "/*!\n * licence\n */\n"+strings.Repeat("f(1);", 600_000))
	s.write("brackets.py", strings.Repeat("[", 20_000)+strings.Repeat("]", 20_000))
	s.write("section.md", "# Title\n"+strings.Repeat("word ", 12_000))
	s.write("image.png", "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR")
	s.write("late.bin", strings.Repeat("text\n", 5_000)+strings.Repeat("\x00", 1_000))
	must(t, unix.Mkfifo(s.path("pipe"), 0o600))
	must(t, unix.Mkfifo(s.path(".gitignore"), 0o600))
	must(t, os.Symlink("..", s.path("parent")))
	must(t, os.Symlink("loop", s.path("loop")))
	want := map[string]source.Reason{
		"normal.go": "", "dump.sql": "", "section.md": "", "huge.sql": source.TooLarge, "bundle.js": source.LongLines, "brackets.py": source.LongLines,
		"image.png": source.Binary, "late.bin": source.Binary, "pipe": source.Special, ".gitignore": source.Special,
		"parent": source.Symlink, "loop": source.Symlink,
	}
	tree := s.open(source.Options{})
	found := walk(t, tree, "")
	if delete(found, ""); len(found) != len(want) {
		t.Errorf("visited %v", found)
	}
	for name, reason := range want {
		got := read(t, tree, name)
		if got.Skip.Reason != reason || (got.Text == nil) != (reason != "") || (got.Skip.Detail == "") != (reason == "") {
			t.Errorf("%s: skip %q with %d bytes, want %q", name, got.Skip, len(got.Text), reason)
		}
	}
}

func TestReadBesideAgreesWithRead(t *testing.T) {
	s := newSandbox(t)
	s.touch("a.go", "lib/b.go", "lib/c.log", "lib/deep/d.go", "out/e.go")
	s.write(".codenaviignore", "*.log\nout/\n")
	must(t, os.Symlink("lib", s.path("link")))
	tree := s.open(source.Options{})
	paths := []string{"a.go", "lib/b.go", "lib/c.log", "lib/deep", "lib/deep/d.go", "lib/gone.go", "lib/..", "out/e.go", "link/b.go", "../a.go"}
	for _, beside := range paths {
		calls := 0
		tree.ReadBeside(beside, func(read source.ReadFunc) {
			calls++
			for _, rel := range paths {
				want, wantErr := tree.Read(rel)
				if got, err := read(rel); !reflect.DeepEqual(got, want) || (err == nil) != (wantErr == nil) {
					t.Errorf("%s, read beside %s, gives %+v, %v; want %+v, %v", rel, beside, got, err, want, wantErr)
				}
			}
		})
		if calls != 1 {
			t.Errorf("beside %s, the function was called %d times", beside, calls)
		}
	}
}

func TestLimitsCanBeSet(t *testing.T) {
	s := newSandbox(t)
	tree := s.open(source.Options{MaxFileSize: 12, MaxLineLength: 5})
	for text, want := range map[string]source.Reason{"12345\n12345\n": "", "12345\n12345\n1": source.TooLarge, "123456\n": source.LongLines} {
		s.write("a", text)
		if got := read(t, tree, "a").Skip; got.Reason != want {
			t.Errorf("%q has the skip %q, want %q", text, got, want)
		}
	}
}

func TestUnreadableFilesAndFolders(t *testing.T) {
	s := newSandbox(t)
	s.touch("a.go", "locked.go", "locked/a.go")
	tree := s.open(source.Options{})
	must(t, os.Chmod(s.dir, 0o755))
	for _, name := range []string{"locked.go", "locked"} {
		must(t, os.Chmod(s.path(name), 0))
		t.Cleanup(func() { must(t, os.Chmod(s.path(name), 0o755)) })
	}
	if os.Geteuid() == 0 { // root reads anything, so this thread acts as nobody
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		must(t, unix.Setfsuid(65534))
		defer func() { must(t, unix.Setfsuid(0)) }()
	}
	walk(t, tree, "").skips(t, "locked", source.Unreadable, "permission denied")
	for _, name := range []string{"locked.go", "locked/a.go"} {
		if got := read(t, tree, name).Skip; got != (source.Skip{Reason: source.Unreadable, Detail: "permission denied"}) {
			t.Errorf("%s has the skip %q", name, got)
		}
	}
}

func TestNoSecretIsRead(t *testing.T) {
	const secret = "Zx81madeUpValue7"
	s := newSandbox(t).init()
	s.write(".gitignore", ".env\nprivate/\n")
	for _, name := range []string{
		".env", "app/.env.production", ".env-prod", "app/.ENV", "id_rsa", "master.key", "private/notes", ".git/notes", "app/.GIT/notes", "../outside/notes",
	} {
		s.write(name, secret)
	}
	s.write("server.key", "-----BEGIN PRIVATE KEY-----\n"+strings.Repeat(secret, 4)+"\n"+secret+"\n-----END PRIVATE KEY-----\n")
	s.write("application.yml", utf16LE("db:\r\n  password: "+secret+"\r\n"))
	s.write("db.py", "url = 'postgres://app:"+secret+"@db/app'\npassword = form[\"password\"]\n")
	s.write(".env.example", "DB_PASSWORD="+secret+"\n")
	s.write(".env_sample", "DB_PASSWORD="+secret+"\n")
	must(t, os.Symlink("../outside/notes", s.path("file-link")))
	must(t, os.Symlink("../outside", s.path("folder-link")))
	must(t, os.Symlink("private", s.path("inner-link")))
	tree := s.open(source.Options{})

	for name, want := range map[string]string{
		"server.key":      "-----BEGIN PRIVATE KEY-----\n[REDACTED]\n[REDACTED]\n-----END PRIVATE KEY-----\n",
		"application.yml": "db:\n  password: [REDACTED]\n",
		"db.py":           "url = 'postgres://app:[REDACTED]@db/app'\npassword = form[\"password\"]\n",
		".env.example":    "DB_PASSWORD=[REDACTED]\n",
		".env_sample":     "DB_PASSWORD=[REDACTED]\n",
	} {
		if got := read(t, tree, name); string(got.Text) != want {
			t.Errorf("%s reads %q", name, got.Text)
		}
	}
	for name, want := range map[string]source.Reason{
		".env": source.Ignored, "private/notes": source.Ignored, "app/.env.production": source.Secret, "app/.ENV": source.Secret,
		"id_rsa": source.Secret, ".git/notes": source.Excluded, "app/.GIT/notes": source.Excluded, "file-link": source.Symlink,
		".env-prod": source.Secret, "master.key": source.Secret,
	} {
		if got := read(t, tree, name); got.Skip.Reason != want || got.Text != nil {
			t.Errorf("%s reads %q with the skip %q, want %s", name, got.Text, got.Skip, want)
		}
	}
	for _, name := range []string{
		"../outside/notes", s.path("../outside/notes"), "folder-link/notes", "inner-link/notes", "app/../.env", "./.env", "", "app", "a\x00b",
	} {
		if got, err := tree.Read(name); !errors.Is(err, fs.ErrNotExist) || got.Text != nil {
			t.Errorf("%q reads %q with the error %v", name, got.Text, err)
		}
	}
}

func TestReadDuringSavesByRename(t *testing.T) {
	s := newSandbox(t)
	s.touch("a.go")
	tree := s.open(source.Options{})
	var saves sync.WaitGroup
	defer saves.Wait()
	saves.Go(func() {
		for range 200 {
			if err := errors.Join(os.WriteFile(s.path("tmp"), []byte("text\n"), 0o600), os.Rename(s.path("tmp"), s.path("a.go"))); err != nil {
				t.Error(err)
			}
		}
	})
	for range 2000 {
		if got := read(t, tree, "a.go"); string(got.Text) != "text\n" {
			t.Fatalf("text %q, skip %q", got.Text, got.Skip)
		}
	}
}

func TestStatShowsARewriteOfTheSameSizeAndTime(t *testing.T) {
	s := newSandbox(t)
	tree := s.open(source.Options{})
	rewrite := func() source.Stat {
		s.touch("a.go")
		must(t, os.Chtimes(s.path("a.go"), time.Unix(1, 0), time.Unix(1, 0)))
		return read(t, tree, "a.go").Stat
	}
	first := rewrite()
	// The kernel's clock for files can be coarse.
	for deadline := time.Now().Add(time.Minute); rewrite() == first; {
		if time.Now().After(deadline) {
			t.Fatalf("the stat stays %v", first)
		}
	}
}
