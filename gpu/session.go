package gpu

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"slices"
	"sync"
)

// ErrClosed is the error of a run on a closed session.
var ErrClosed = errors.New("the model is closed")

// Priority orders the work of a session.
type Priority int

const (
	// Background work runs when no urgent work waits and, on a CPU, on threads of low priority.
	Background Priority = iota
	// Urgent work waits for no background work on a CPU, and for at most one batch of it on a GPU.
	Urgent
)

// Config describes a session.
type Config struct {
	// Model is the path of an ONNX file with the input input_ids and any of attention_mask, token_type_ids and position_ids.
	Model string
	// Outputs names the output to read, in order of preference. If the model has none of them, its first is read.
	Outputs []string
	// Device is where the model runs. It is not [Auto].
	Device Device
	// Threads is how many runs a CPU makes at once. Zero means one for each core.
	Threads int
	// BatchTokens bounds a batch, padding included. Zero runs every sequence alone, which a dynamically quantized
	// model needs for reproducible results: it scales its numbers by the batch.
	BatchTokens int
	// Logger receives warnings. Nil means the default logger.
	Logger *slog.Logger
}

// A Sequence is one input of a model.
type Sequence struct {
	IDs   []int32
	Types []int32 // tell the texts of a pair apart; a token past their end has type 0
}

// A Reducer turns the model's output for one sequence into its result. The output is a row of [Session.Width] numbers
// for each token, or a single row if the model pools. A Reducer must not keep rows, and may be called concurrently.
type Reducer func(rows []float32) []float32

// A Session is a model loaded on a device, with its queue. It is safe for concurrent use, and uses no CPU while idle.
type Session struct {
	graph       *graph
	queue       *queue
	batchTokens int
	workers     sync.WaitGroup
	close       func() error
}

// Open loads a model and tries it once. [LoadLibrary] must have succeeded.
func Open(cfg Config) (*Session, error) {
	g, err := openGraph(cfg)
	if err != nil {
		return nil, fmt.Errorf("open %s on %s: %w", cfg.Model, cfg.Device, err)
	}
	s := &Session{graph: g, batchTokens: cfg.BatchTokens}
	if !slices.Contains(g.inputs, attentionMask) {
		s.batchTokens = 0 // the model would take padding for text
	}
	s.close = sync.OnceValue(func() error {
		s.queue.close()
		s.workers.Wait()
		return g.session.Destroy()
	})
	if cfg.Device != CPU {
		s.queue = newQueue(1)
		s.workers.Go(func() { s.work(Urgent, Background) })
		return s, nil
	}
	threads := cfg.Threads
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	s.queue = newQueue(threads)
	for range threads {
		s.workers.Go(func() { s.work(Urgent) })
		s.workers.Go(func() {
			atLowPriority(func(err error) {
				if err != nil {
					cmp.Or(cfg.Logger, slog.Default()).Warn("background inference runs at normal priority", "error", err)
				}
				s.work(Background)
			})
		})
	}
	return s, nil
}

// Pooled reports whether the output is one row for a sequence, rather than one for each of its tokens.
func (s *Session) Pooled() bool { return !s.graph.perToken }

// Width returns how many numbers a row of the output has.
func (s *Session) Width() int { return s.graph.width }

// Run passes each sequence of token ids through the model and returns what reduce makes of each output, in order.
// It returns as soon as ctx ends; runs already under way then stop at their next operator, and may still read sequences.
func (s *Session) Run(ctx context.Context, priority Priority, sequences [][]int32, reduce Reducer) ([][]float32, error) {
	typed := make([]Sequence, len(sequences))
	for i, ids := range sequences {
		typed[i].IDs = ids
	}
	return s.RunTyped(ctx, priority, typed, reduce)
}

// RunTyped is [Session.Run] for sequences whose tokens have types.
func (s *Session) RunTyped(ctx context.Context, priority Priority, sequences []Sequence, reduce Reducer) ([][]float32, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if priority != Background && priority != Urgent {
		return nil, fmt.Errorf("run the model: unknown priority %d", priority)
	}
	if i := slices.IndexFunc(sequences, func(s Sequence) bool { return len(s.IDs) == 0 }); i >= 0 {
		return nil, fmt.Errorf("run the model: sequence %d has no tokens", i)
	}
	batches := plan(sequences, s.batchTokens)
	c := &call{ctx: ctx, sequences: sequences, reduce: reduce, results: make([][]float32, len(sequences)), done: make(chan error, len(batches))}
	jobs := make([]job, len(batches))
	for i, indexes := range batches {
		jobs[i] = job{c, indexes, priority}
	}
	if err := s.queue.push(jobs); err != nil {
		return nil, err
	}
	for range jobs {
		var err error
		select {
		case err = <-c.done:
		case <-ctx.Done():
			err = ctx.Err()
		}
		if err != nil {
			s.queue.withdraw(c)
			return nil, err
		}
	}
	return c.results, nil
}

// Close fails the waiting work with [ErrClosed], waits for the runs under way, and frees the model.
func (s *Session) Close() error { return s.close() }

func (s *Session) work(priorities ...Priority) {
	var buf scratch
	for {
		j, ok := s.queue.take(priorities...)
		if !ok {
			return
		}
		err := s.runJob(j, &buf)
		s.queue.finish(j)
		j.call.done <- err
	}
}

func (s *Session) runJob(j job, buf *scratch) error {
	batch := make([]Sequence, len(j.indexes))
	for i, index := range j.indexes {
		batch[i] = j.call.sequences[index]
	}
	outputs, err := s.graph.run(j.call.ctx, batch, buf)
	if err != nil {
		return fmt.Errorf("run the model: %w", err)
	}
	for i, index := range j.indexes {
		j.call.results[index] = j.call.reduce(outputs[i])
	}
	return nil
}
