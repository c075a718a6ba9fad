package oracle

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/codenavi/codenavi/bench/harness"
	"github.com/codenavi/codenavi/internal/download"
)

// The releases that are installed from npm and PyPI.
const (
	typescriptVersion = "5.9.3"
	jediVersion       = "0.19.2"
	parsoVersion      = "0.8.5"
)

var (
	//go:embed typescript.cjs
	typescriptScript []byte
	//go:embed python.py
	pythonScript []byte
	//go:embed Calls.java
	javaScript []byte
)

var (
	typescript = Oracle{
		Language: "typescript", Description: "the checker of TypeScript " + typescriptVersion,
		Precision: 0.98, Recall: 0.85, source: typescriptScript, ask: askTypeScript,
	}
	python = Oracle{
		Language: "python", Description: "jedi " + jediVersion,
		Precision: 0.97, Recall: 0.85, source: pythonScript, ask: askPython,
	}
	java = Oracle{
		Language: "java", Description: "javac's tree API",
		Precision: 0.95, Recall: 0.85, source: javaScript, ask: askJava,
	}
)

func askTypeScript(ctx context.Context, root string, p Project) ([]byte, error) {
	if len(p.Build) == 0 {
		return nil, errors.New(`list the configuration files under "build", such as tsconfig.json`)
	}
	dir, err := install(ctx, p.Language, append([]string{
		"npm", "install", "--prefix", ".", "--ignore-scripts", "--legacy-peer-deps", "--no-audit", "--no-fund", "typescript@" + typescriptVersion,
	}, p.Packages...))
	if err != nil {
		return nil, fmt.Errorf("install TypeScript and the packages, which needs node and npm: %w", err)
	}
	return runScript(ctx, "node", "typescript.cjs", typescriptScript, append([]string{dir, root}, p.Build...))
}

func askPython(ctx context.Context, root string, p Project) ([]byte, error) {
	const interpreter = "venv/bin/python"
	dir, err := install(ctx, p.Language,
		[]string{"python3", "-m", "venv", "--clear", "venv"},
		append([]string{interpreter, "-m", "pip", "install", "--no-compile", "jedi==" + jediVersion, "parso==" + parsoVersion}, p.Packages...))
	if err != nil {
		return nil, fmt.Errorf("install jedi and the packages, which needs python3 with its venv module: %w", err)
	}
	return runScript(ctx, filepath.Join(dir, interpreter), "python.py", pythonScript, []string{root})
}

func askJava(ctx context.Context, root string, p Project) ([]byte, error) {
	if len(p.Build) == 0 {
		return nil, errors.New(`list the source folders under "build", such as src/main/java`)
	}
	var commands [][]string
	for _, artifact := range p.Packages {
		commands = append(commands, []string{"mvn", "--batch-mode", "--quiet", "dependency:copy", "-DoutputDirectory=.", "-Dartifact=" + artifact})
	}
	dir, err := install(ctx, p.Language, commands...)
	if err != nil {
		return nil, fmt.Errorf("install the jars, which needs Maven: %w", err)
	}
	lines, err := runScript(ctx, "java", "Calls.java", javaScript, append([]string{dir, root}, p.Build...))
	if err != nil {
		return nil, fmt.Errorf("run javac, which needs a JDK of version 17 or later: %w", err)
	}
	return lines, nil
}

// runScript writes a script to a file of the given name in a new folder, and returns what it prints.
func runScript(ctx context.Context, interpreter, name string, script []byte, args []string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "codenavi-oracle-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, script, 0o600); err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, interpreter, append([]string{path}, args...)...)
	cmd.Env = append(os.Environ(), "LC_ALL=C.UTF-8") // with no locale, Java cannot open a path that is not ASCII
	return harness.Output(cmd)
}

// install runs commands, once, in a folder of the user's cache that is theirs alone, and returns the folder.
func install(ctx context.Context, language string, commands ...[]string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "codenavi", "bench", fmt.Sprintf("%s-%.8x", language, sha256.Sum256(fmt.Append(nil, commands))))
	complete := filepath.Join(dir, "complete")
	return dir, download.Lock(ctx, dir, func() error {
		if _, err := os.Stat(complete); err == nil {
			return nil
		}
		for _, command := range commands {
			cmd := exec.CommandContext(ctx, command[0], command[1:]...)
			cmd.Dir = dir
			if output, err := harness.Output(cmd); err != nil {
				return fmt.Errorf("%w%s", err, output) // Maven explains itself on standard output
			}
		}
		return os.WriteFile(complete, nil, 0o600)
	})
}
