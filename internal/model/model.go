// Package model loads the embedding model in the background, tries again when that fails, and says how it is going.
package model

import (
	"cmp"
	"context"
	"log/slog"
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

// A Loader holds the daemon's one model. Its methods are safe for concurrent use.
type Loader struct {
	opts     embed.Options
	state    atomic.Pointer[state]
	loggedAt time.Time // of a download's progress; only Load uses it
}

type state struct {
	status api.ModelStatus
	model  *embed.Model
	err    error
}

// NewLoader returns a loader that has not begun.
func NewLoader(opts embed.Options) *Loader {
	l := &Loader{opts: opts}
	l.opts.Logger = cmp.Or(opts.Logger, slog.New(slog.DiscardHandler))
	l.opts.Model = cmp.Or(opts.Model, embed.DefaultModel)
	if opts.Model == config.NoModel {
		l.set(state{status: api.ModelStatus{State: api.ModelOff}})
	} else {
		l.set(state{status: api.ModelStatus{State: api.ModelLoading}})
	}
	return l
}

func (l *Loader) set(s state) {
	s.status.Name = l.opts.Model
	l.state.Store(&s)
}

// Load returns the model once it has loaded. It returns nil if the model is off or ctx ends first.
func (l *Loader) Load(ctx context.Context) *embed.Model {
	if l.opts.Model == config.NoModel {
		return nil
	}
	log, opts := l.opts.Logger, l.opts
	opts.Progress = l.noteDownload
	for pause := firstRetry; ; pause = min(2*pause, lastRetry) {
		model, err := embed.Load(ctx, opts)
		if err == nil {
			info := model.Info()
			log.Info("model loaded", "model", info.Name, "device", info.Device, "why", info.DeviceNote)
			l.set(state{model: model, status: api.ModelStatus{
				State: api.ModelLoaded, Device: info.Device, DeviceNote: info.DeviceNote, Dimensions: info.Dimensions,
			}})
			return model
		} else if ctx.Err() != nil {
			return nil
		}
		log.Warn("searching by keywords alone until the model loads", "error", err, "next_try", pause)
		l.set(state{err: err, status: api.ModelStatus{State: api.ModelFailed}})
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil
		}
	}
}

func (l *Loader) noteDownload(p embed.Progress) {
	if p.File != l.state.Load().status.Downloading || time.Since(l.loggedAt) > logInterval {
		l.opts.Logger.Info("downloading", "file", p.File, "done_mb", p.Done>>20, "total_mb", p.Total>>20)
		l.loggedAt = time.Now()
	}
	l.set(state{status: api.ModelStatus{State: api.ModelLoading, Downloading: p.File, Download: &api.Progress{Done: p.Done, Total: p.Total}}})
}

// Model returns the model, or nil unless it is loaded.
func (l *Loader) Model() *embed.Model { return l.state.Load().model }

// Status describes the model. If its state is api.ModelFailed, the error gives the cause and the remedy.
func (l *Loader) Status() (api.ModelStatus, error) {
	s := l.state.Load()
	return s.status, s.err
}

// Close frees the model. Load must have returned.
func (l *Loader) Close() error {
	if model := l.Model(); model != nil {
		return model.Close()
	}
	return nil
}
