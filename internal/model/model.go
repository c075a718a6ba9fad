// Package model loads the embedding model and the reranker in the background, tries again when that fails, and says
// how it is going.
package model

import (
	"cmp"
	"context"
	"log/slog"
	"strings"
	"sync/atomic"
	"time"

	"github.com/codenavi/codenavi/internal/api"
	"github.com/codenavi/codenavi/internal/config"
	"github.com/codenavi/codenavi/internal/embed"
)

// The pause after a failure doubles from firstRetry up to lastRetry.
const (
	firstRetry = 5 * time.Second
	lastRetry  = 10 * time.Minute
)

// logInterval is the least time between two log lines on one download.
const logInterval = 2 * time.Second

// A Loader holds the daemon's embedding model.
type Loader = Holder[*embed.Model]

// A RerankerLoader holds the daemon's reranker.
type RerankerLoader = Holder[*embed.Reranker]

// NewLoader returns a holder of the embedding model, which has not begun to load. The empty name is the default model.
func NewLoader(opts embed.Options) *Loader {
	opts.Model = cmp.Or(opts.Model, embed.DefaultModel)
	return newHolder(opts, embed.Load, "searching by keywords alone until the model loads")
}

// NewRerankerLoader returns a holder of the reranker, which has not begun to load. The empty name is off.
func NewRerankerLoader(opts embed.Options) *RerankerLoader {
	opts.Model = cmp.Or(strings.TrimSpace(opts.Model), config.NoModel)
	return newHolder(opts, embed.LoadReranker, "searching without the reranker until it loads")
}

// loadable is a pointer to a model.
type loadable interface {
	Info() embed.Info
	Close() error
}

// A Holder holds one model, unless its name is [config.NoModel]. Its methods are safe for concurrent use.
type Holder[M loadable] struct {
	opts     embed.Options
	load     func(context.Context, embed.Options) (M, error)
	warning  string // what a failure means for the user
	state    atomic.Pointer[state[M]]
	loggedAt time.Time // of a download's progress; only Load uses it
}

type state[M loadable] struct {
	status   api.ModelStatus
	model    M
	err      error
	replaced chan struct{} // closed once there is a newer state
}

func newHolder[M loadable](opts embed.Options, load func(context.Context, embed.Options) (M, error), warning string) *Holder[M] {
	h := &Holder[M]{opts: opts, load: load, warning: warning}
	h.opts.Logger = cmp.Or(opts.Logger, slog.New(slog.DiscardHandler))
	if opts.Model == config.NoModel {
		h.set(state[M]{status: api.ModelStatus{State: api.ModelOff}})
	} else {
		h.set(state[M]{status: api.ModelStatus{State: api.ModelLoading}})
	}
	return h
}

func (h *Holder[M]) set(s state[M]) {
	s.status.Name, s.replaced = h.opts.Model, make(chan struct{})
	if old := h.state.Swap(&s); old != nil {
		close(old.replaced)
	}
}

// Load returns the model once it has loaded. It returns nil if the model is off or ctx ends first.
func (h *Holder[M]) Load(ctx context.Context) (none M) {
	if h.opts.Model == config.NoModel {
		return none
	}
	log, opts := h.opts.Logger, h.opts
	opts.Progress = h.noteDownload
	for pause := firstRetry; ; pause = min(2*pause, lastRetry) {
		model, err := h.load(ctx, opts)
		if err == nil {
			info := model.Info()
			log.Info("model loaded", "model", info.Name, "device", info.Device, "why", info.DeviceNote)
			h.set(state[M]{model: model, status: api.ModelStatus{
				State: api.ModelLoaded, Device: info.Device, DeviceNote: info.DeviceNote, Dimensions: info.Dimensions,
			}})
			return model
		} else if ctx.Err() != nil {
			return none
		}
		log.Warn(h.warning, "error", err, "next_try", pause)
		h.set(state[M]{err: err, status: api.ModelStatus{State: api.ModelFailed}})
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return none
		}
	}
}

func (h *Holder[M]) noteDownload(p embed.Progress) {
	if p.File != h.state.Load().status.Downloading || time.Since(h.loggedAt) > logInterval {
		h.opts.Logger.Info("downloading", "file", p.File, "done_mb", p.Done>>20, "total_mb", p.Total>>20)
		h.loggedAt = time.Now()
	}
	h.set(state[M]{status: api.ModelStatus{State: api.ModelLoading, Downloading: p.File, Download: &api.Progress{Done: p.Done, Total: p.Total}}})
}

// Model returns the model, or nil unless it is loaded.
func (h *Holder[M]) Model() M { return h.state.Load().model }

// Status describes the model. If its state is api.ModelFailed, the error gives the cause and the remedy.
func (h *Holder[M]) Status() (api.ModelStatus, error) {
	s := h.state.Load()
	return s.status, s.err
}

// Wait returns once the model is not loading: nil if it is loaded or off, and the cause if its last try failed.
// It returns ctx's error if that ends first.
func (h *Holder[M]) Wait(ctx context.Context) error {
	for {
		s := h.state.Load()
		if s.status.State != api.ModelLoading {
			return s.err
		}
		select {
		case <-s.replaced:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Close frees the model. Load must have returned.
func (h *Holder[M]) Close() error {
	if s := h.state.Load(); s.status.State == api.ModelLoaded {
		return s.model.Close()
	}
	return nil
}
