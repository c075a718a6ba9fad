package embed

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/codenavi/codenavi/internal/download"
)

const (
	maxListingBytes = 16 << 20
	maxModelBytes   = 32 << 30 // for each file

	// revisionFile holds the commit of the first download, so that files fetched later belong with it.
	revisionFile = ".revision"
	// sumSuffix ends the name of the file that holds a download's SHA-256 sum.
	sumSuffix = ".sha256"
)

// A repository is a model on the hub other than the default. Its ONNX file is downloaded last, so a folder that has one is complete.
type repository struct{ hub }

// A listing is the hub's description of one revision.
type listing struct {
	Commit string `json:"sha"`
	Files  []struct {
		Name string `json:"rfilename"`
	} `json:"siblings"`
}

var (
	commitID = regexp.MustCompile(`^[0-9a-f]{40}$`)
	// settingsFile matches what a model needs beside its ONNX file. No match leads out of the model's folder.
	settingsFile = regexp.MustCompile(`^((tokenizer|tokenizer_config|config|modules|sentence_bert_config|config_sentence_transformers)\.json` +
		`|\d+_\w+/(config\.json|model\.safetensors))$`)
)

func (r repository) bundle(ctx context.Context, weights []string) (bundle, error) {
	cached := folder{dir: r.dir, name: path.Base(r.name)}
	if !cached.complete(weights) {
		err := download.Lock(ctx, r.dir, func() error {
			if cached.complete(weights) {
				return nil // whoever held the lock fetched it
			}
			return r.download(ctx, weights)
		})
		if errors.Is(err, errIncomplete) {
			return bundle{}, err
		}
		if err != nil {
			return bundle{}, r.withRemedy(err, "files")
		}
	}
	remedy := "To download the model again, delete " + r.dir
	b, err := cached.bundle(ctx, weights)
	if err == nil {
		err = r.verify(b.files)
	}
	if err != nil {
		return bundle{}, fmt.Errorf("%w\n%s", err, remedy)
	}
	b.remedy = remedy
	return b, nil
}

// verify compares files with what was downloaded. A file that was copied by hand has no record, and passes.
func (r repository) verify(files []knownFile) error {
	for _, f := range files {
		recorded, err := os.ReadFile(r.path(f.name + sumSuffix))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return err
		}
		if string(recorded) != f.sha256 {
			return fmt.Errorf("%s is damaged: it has changed since it was downloaded", r.path(f.name))
		}
	}
	return nil
}

// record saves a short text in the model's folder.
func (r repository) record(file, text string) error {
	return download.Write(strings.NewReader(text), download.File{Path: r.path(file), Limit: int64(len(text))})
}

func (r repository) download(ctx context.Context, weights []string) error {
	l, err := r.list(ctx)
	if err != nil {
		return fmt.Errorf("list the model's files: %w", err)
	}
	files, err := l.needed(weights)
	if err != nil {
		return err
	}
	if err := r.record(revisionFile, l.Commit); err != nil {
		return err
	}
	for _, file := range files {
		if exists(r.path(file)) {
			continue
		}
		if err := r.downloadFile(ctx, l.Commit, file); err != nil {
			return err
		}
	}
	return nil
}

func (r repository) downloadFile(ctx context.Context, commit, file string) error {
	to := download.File{Path: r.path(file), Label: file, Limit: maxModelBytes}
	if path.Ext(file) == ".json" {
		to.Check = func(path string) error { return readJSON(path, new(json.RawMessage)) }
	}
	if err := r.fetch(ctx, commit, file, to); err != nil {
		return err
	}
	sum, err := download.Sum(to.Path)
	if err != nil {
		return err
	}
	return r.record(file+sumSuffix, sum)
}

func (r repository) list(ctx context.Context) (listing, error) {
	revision := "main"
	if saved, err := os.ReadFile(r.path(revisionFile)); err == nil {
		revision = strings.TrimSpace(string(saved))
	} else if !errors.Is(err, fs.ErrNotExist) {
		return listing{}, err
	}
	var l listing
	err := r.client.Get(ctx, r.endpoint.JoinPath("api/models", r.name, "revision", revision), r.token, func(resp *http.Response) error {
		if json.NewDecoder(io.LimitReader(resp.Body, maxListingBytes)).Decode(&l) != nil || !commitID.MatchString(l.Commit) {
			return fmt.Errorf("%s did not answer as a model hub does", r.endpoint.Redacted())
		}
		return nil
	})
	return l, err
}

// needed returns the files to download, ending with the first of weights that the revision has.
func (l listing) needed(weights []string) ([]string, error) {
	all := make([]string, len(l.Files))
	for i, f := range l.Files {
		all[i] = f.Name
	}
	chosen, err := chooseWeights(weights, func(file string) bool { return slices.Contains(all, file) })
	if err != nil {
		return nil, err
	}
	files := slices.DeleteFunc(all, func(file string) bool { return !settingsFile.MatchString(file) && !isDataOf(chosen, file) })
	return append(files, chosen), nil
}
