package embed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/codenavi/codenavi/internal/download"
)

const defaultEndpoint = "https://huggingface.co"

// A hub downloads the files of one model into its folder of the cache, which is laid out as the repository is.
type hub struct {
	client   download.Client
	endpoint *url.URL
	token    string
	name     string
	dir      string
}

func newHub(opts Options) (hub, error) {
	endpoint, err := download.ParseURL(cmp.Or(strings.TrimSpace(opts.Endpoint), defaultEndpoint))
	if err != nil {
		return hub{}, fmt.Errorf("read the hub's address (HF_ENDPOINT): %w", err)
	}
	return hub{
		client:   download.Client{Progress: opts.Progress},
		endpoint: endpoint,
		token:    strings.TrimSpace(opts.Token),
		name:     opts.Model,
		dir:      filepath.Join(opts.CacheDir, "models", opts.Model),
	}, nil
}

func (h hub) path(file string) string { return filepath.Join(h.dir, file) }

// fetch downloads one file. If to has no check of its own, the checksum that the hub states serves.
func (h hub) fetch(ctx context.Context, revision, file string, to download.File) error {
	err := h.client.Get(ctx, h.endpoint.JoinPath(h.name, "resolve", revision, file), h.token, func(resp *http.Response) error {
		if sum := statedSum(resp); to.Check == nil && sum != "" {
			to.Check = download.SHA256(sum)
		}
		return h.client.Save(resp, to)
	})
	if err != nil {
		return fmt.Errorf("download %s: %w", file, err)
	}
	return nil
}

var sha256Tag = regexp.MustCompile(`^"?([0-9a-f]{64})"?$`)

// statedSum returns the SHA-256 sum that the hub gives for a large file, or "". It stands in the hub's own answer: the
// tag of the storage that it redirects to can look the same and be another hash.
func statedSum(resp *http.Response) string {
	for resp.Request.Response != nil {
		resp = resp.Request.Response
	}
	if match := sha256Tag.FindStringSubmatch(cmp.Or(resp.Header.Get("X-Linked-Etag"), resp.Header.Get("Etag"))); match != nil {
		return match[1]
	}
	return ""
}

// withRemedy adds to a failed download what the user can do. files names what a copy by hand must hold.
func (h hub) withRemedy(err error, files string) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	remedy := "Check the network or set HF_ENDPOINT to a mirror"
	switch download.Status(err) {
	case http.StatusUnauthorized: // the hub's answer to a stranger for a name that does not exist, too
		remedy = "Check the model's name, and set HF_TOKEN to a valid token if the model is private or gated"
	case http.StatusForbidden:
		remedy = "Ask for access on the model's page and set HF_TOKEN, or set HF_ENDPOINT to a mirror that has it"
	case http.StatusNotFound:
		remedy = "Check the model's name and HF_ENDPOINT"
	case http.StatusTooManyRequests:
		remedy = "Try again later, or set HF_TOKEN for a higher limit"
	}
	if _, ok := errors.AsType[*fs.PathError](err); ok {
		remedy = "Make the cache folder writable, with room for the model"
	}
	return fmt.Errorf("%w\n%s; or copy the model's %s into %s", err, remedy, files, h.dir)
}
