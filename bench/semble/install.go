// Package semble runs semble, the peer that CodeNavi's indexing and search are measured against.
package semble

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/codenavi/codenavi/bench/harness"
	"github.com/codenavi/codenavi/internal/download"
)

const (
	// Version is the release that is installed from PyPI.
	Version = "0.7.0"
	// Workers is the number of processes that semble chunks files in.
	Workers = 2

	// tokenizers is held back, because model2vec 0.10 accepts version 1 but calls methods that it lacks.
	tokenizers = "tokenizers<1"
)

//go:embed driver.py
var driver []byte

// A Peer is semble, installed and with a model. Starting it again on a root whose index it saved is a restart.
type Peer struct {
	Model Model

	python, home string
}

// A Model is what semble embeds with.
type Model struct {
	Path string `json:"path"`
	// Description says whether it is the real one, and belongs beside every figure.
	Description string `json:"description"`
}

// Prepare installs semble in the user's cache, once, and downloads its model or makes a stand-in.
// All else that the peer writes goes under home, an absolute path.
func Prepare(ctx context.Context, home string) (*Peer, error) {
	python, err := install(ctx)
	if err != nil {
		return nil, fmt.Errorf("install semble, which needs python3 with its venv module: %w", err)
	}
	p := &Peer{python: python, home: home}
	if err := os.MkdirAll(home, 0o700); err != nil {
		return nil, err
	}
	if err := os.WriteFile(p.script(), driver, 0o600); err != nil {
		return nil, err
	}
	output, err := harness.Output(p.command(ctx, "model", filepath.Join(home, "stand-in")))
	if err == nil {
		err = json.Unmarshal(output, &p.Model)
	}
	if err != nil {
		return nil, fmt.Errorf("get a model for semble: %w", err)
	}
	return p, nil
}

// DataDir returns the folder of the saved indexes.
func (p *Peer) DataDir() string { return filepath.Join(p.home, "data") }

func (p *Peer) script() string { return filepath.Join(p.home, "driver.py") }

func (p *Peer) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, p.python, append([]string{"-X", "utf8", p.script()}, args...)...)
	cmd.Env = append(os.Environ(), fmt.Sprint("SEMBLE_INDEX_WORKERS=", Workers), "SEMBLE_CACHE_LOCATION="+p.DataDir())
	return cmd
}

// install returns the interpreter of a virtual environment that holds semble.
func install(ctx context.Context) (python string, err error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "codenavi", "bench", "semble-"+Version)
	venv := filepath.Join(dir, "venv")
	python, complete := filepath.Join(venv, "bin", "python"), filepath.Join(venv, "complete")
	return python, download.Lock(ctx, dir, func() error {
		if _, err := os.Stat(complete); err == nil {
			return nil
		}
		if _, err := harness.Output(exec.CommandContext(ctx, "python3", "-m", "venv", "--clear", venv)); err != nil {
			return err
		}
		if _, err := harness.Output(exec.CommandContext(ctx, python, "-m", "pip", "install", "semble=="+Version, tokenizers)); err != nil {
			return err
		}
		return os.WriteFile(complete, nil, 0o600)
	})
}
