package grammarbuild

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/codenavi/codenavi/internal/download"
)

const (
	defaultNPMRegistry  = "https://registry.npmjs.org"
	defaultPackageIndex = "https://pypi.org/simple"
	largestFile         = 128 << 20 // packed or not
)

// fetch puts the package's C sources and its licence into dir.
func (p pin) fetch(ctx context.Context, opts Options, dir string) error {
	var client download.Client
	link, err := p.locate(ctx, client, opts)
	if err != nil {
		return err
	}
	archive := download.File{Path: filepath.Join(dir, path.Base(link.Path)), Limit: largestFile, Check: download.SHA256(p.sha256)}
	if err := client.Get(ctx, link, "", func(resp *http.Response) error { return client.Save(resp, archive) }); err != nil {
		return err
	}
	return unpack(archive.Path, dir)
}

var hyperlink = regexp.MustCompile(`href=["']([^"']+)`)

// locate returns the address of the package's archive. On PyPI, only the project's page knows it (PEP 503).
func (p pin) locate(ctx context.Context, client download.Client, opts Options) (link *url.URL, err error) {
	if !p.onPyPI {
		registry, err := download.ParseURL(cmp.Or(strings.TrimSpace(opts.NPMRegistry), defaultNPMRegistry))
		if err != nil {
			return nil, fmt.Errorf("read the npm registry's address: %w", err)
		}
		return registry.JoinPath(p.name, "-", path.Base(p.name)+"-"+p.version+".tgz"), nil
	}
	index, err := download.ParseURL(cmp.Or(strings.TrimSpace(opts.PackageIndex), defaultPackageIndex))
	if err != nil {
		return nil, fmt.Errorf("read the package index's address: %w", err)
	}
	page, file := index.JoinPath(p.name+"/"), strings.ReplaceAll(p.name, "-", "_")+"-"+p.version+".tar.gz"
	err = client.Get(ctx, page, "", func(resp *http.Response) error {
		text, err := io.ReadAll(io.LimitReader(resp.Body, largestFile))
		if err != nil {
			return err
		}
		for _, match := range hyperlink.FindAllSubmatch(text, -1) {
			if link, err = resp.Request.URL.Parse(html.UnescapeString(string(match[1]))); err == nil && path.Base(link.Path) == file {
				if link.User == nil && link.Scheme == index.Scheme && link.Host == index.Host {
					link.User = index.User
				}
				return nil
			}
		}
		return fmt.Errorf("%s does not list %s", page.Redacted(), file)
	})
	return link, err
}

// wanted matches what a build needs of an archive. The group that matches is the file's new path.
var wanted = regexp.MustCompile(`^[^/]+/(?:(LICENSE)(?:\.md)?|(src/(?:parser\.c|scanner\.c|(?:tree_sitter/)?\w+\.h)))$`)

func unpack(archive, dir string) (err error) {
	f, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	unzipped, err := gzip.NewReader(f)
	if err != nil {
		return err
	}
	for files := tar.NewReader(unzipped); ; {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if match := wanted.FindStringSubmatch(header.Name); match != nil {
			if err := download.Write(files, download.File{Path: filepath.Join(dir, match[1]+match[2]), Limit: largestFile}); err != nil {
				return err
			}
		}
	}
}
