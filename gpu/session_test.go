package gpu_test

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"runtime/metrics"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"
	"golang.org/x/sys/unix"

	"github.com/codenavi/codenavi/gpu"
	"github.com/codenavi/codenavi/internal/embed/embedtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// config loads the library, and describes a session on the CPU with the model that a GPU would run.
func config(t *testing.T) gpu.Config {
	t.Helper()
	if err := gpu.LoadLibrary(embedtest.Library(t)); err != nil {
		t.Fatal(err)
	}
	return gpu.Config{Model: embedtest.FullWeights().Path(t), Device: gpu.CPU, Threads: 1}
}

func open(t *testing.T, cfg gpu.Config) *gpu.Session {
	t.Helper()
	s, err := gpu.Open(cfg)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

func sequences(lengths ...int) [][]int32 {
	all := make([][]int32, len(lengths))
	for i, length := range lengths {
		for j := range length {
			all[i] = append(all[i], int32(2000+100*i+j))
		}
	}
	return all
}

func run(t *testing.T, s *gpu.Session, priority gpu.Priority, in [][]int32, reduce gpu.Reducer) [][]float32 {
	t.Helper()
	out, err := s.Run(t.Context(), priority, in, reduce)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func TestPaddingDoesNotChangeResults(t *testing.T) {
	cfg, in := config(t), sequences(3, 70, 12, 1, 30, 12, 5, 29, 2)
	alone := run(t, open(t, cfg), gpu.Background, in, slices.Clone)
	cfg.BatchTokens = 64
	s := open(t, cfg)
	for i, rows := range run(t, s, gpu.Background, in, slices.Clone) {
		near := func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }
		if len(rows) != len(in[i])*s.Width() || !slices.EqualFunc(rows, alone[i], near) {
			t.Errorf("sequence %d, of %d tokens, differs in a batch", i, len(in[i]))
		}
	}
}

func TestOnlyBackgroundWorkIsNice(t *testing.T) {
	niceness := func([]float32) []float32 {
		raw, err := unix.Getpriority(unix.PRIO_PROCESS, unix.Gettid())
		if err != nil {
			t.Error(err)
		}
		return []float32{float32(20 - raw)}
	}
	usual, s := niceness(nil)[0], open(t, config(t))
	background, urgent := run(t, s, gpu.Background, sequences(2), niceness)[0][0], run(t, s, gpu.Urgent, sequences(2), niceness)[0][0]
	if background != min(usual+10, 19) || urgent != usual || niceness(nil)[0] != usual {
		t.Errorf("niceness: %v as usual, %v in the background, %v when urgent", usual, background, urgent)
	}
}

// occupy starts background work and holds its first job until release is called. It counts the jobs that ran in ran.
func occupy(ctx context.Context, s *gpu.Session, ran *int) (result <-chan error, release func()) {
	done, started, released := make(chan error, 1), make(chan struct{}), make(chan struct{})
	go func() {
		_, err := s.Run(ctx, gpu.Background, sequences(2, 2, 2), func([]float32) []float32 {
			if *ran++; *ran == 1 {
				close(started)
			}
			<-released
			return nil
		})
		done <- err
	}()
	<-started
	return done, func() { close(released) }
}

func TestUrgentWorkDoesNotWaitForBackgroundWork(t *testing.T) {
	s, ran := open(t, config(t)), 0
	result, release := occupy(t.Context(), s, &ran)
	if out := run(t, s, gpu.Urgent, sequences(4), slices.Clone); len(out[0]) != 4*s.Width() {
		t.Errorf("%d numbers", len(out[0]))
	}
	release()
	if err := <-result; err != nil || ran != 3 {
		t.Errorf("%d background jobs ran: %v", ran, err)
	}
}

func TestCancelDropsWaitingWork(t *testing.T) {
	s, ran := open(t, config(t)), 0
	ctx, cancel := context.WithCancel(t.Context())
	result, release := occupy(ctx, s, &ran)
	cancel()
	err := <-result
	release()
	run(t, s, gpu.Background, sequences(2), slices.Clone)
	if !errors.Is(err, context.Canceled) || ran != 1 {
		t.Errorf("%d jobs ran: %v", ran, err)
	}
}

// Close waits for the runs under way, so it returns only if the deadline has stopped this one.
func TestDeadlineStopsRunUnderWay(t *testing.T) {
	var graphs map[string][]byte
	embedtest.Python(t, "../internal/embed/testdata/graphs.py", nil, &graphs)
	cfg := config(t)
	cfg.Model = filepath.Join(t.TempDir(), "model.onnx")
	if err := os.WriteFile(cfg.Model, graphs["endless"], 0o600); err != nil {
		t.Fatal(err)
	}
	s := open(t, cfg)
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := s.Run(ctx, gpu.Urgent, sequences(3), slices.Clone); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the run ended with %v", err)
	}
	if err := s.Close(); err != nil {
		t.Error(err)
	}
}

func TestCloseFailsWaitingWork(t *testing.T) {
	s, ran := open(t, config(t)), 0
	result, release := occupy(t.Context(), s, &ran)
	closed := make(chan error)
	go func() { closed <- s.Close() }()
	if err := <-result; !errors.Is(err, gpu.ErrClosed) {
		t.Errorf("the waiting work: %v", err)
	}
	release()
	if err := <-closed; err != nil {
		t.Error(err)
	}
}

func TestBadSequenceFailsOnlyItsRun(t *testing.T) {
	s := open(t, config(t))
	for name, in := range map[string][][]int32{"empty": {{}}, "unknown token": {{1 << 30}}, "too long": sequences(513)} {
		if _, err := s.Run(t.Context(), gpu.Urgent, in, slices.Clone); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
	run(t, s, gpu.Urgent, sequences(2), slices.Clone)
}

// Nothing can spin if the workers are blocked for good and ONNX Runtime has no threads of its own.
func TestIdleSessionIsAsleep(t *testing.T) {
	cfg := config(t)
	cfg.Threads = 2
	before := foreignThreads(t)
	synctest.Test(t, func(t *testing.T) {
		run(t, open(t, cfg), gpu.Background, sequences(8, 8, 8), slices.Clone)
		synctest.Wait()
		// A thread that is starting or ending is in one count and not the other; a pool would stay.
		for tries := 0; foreignThreads(t) > max(before, 0); tries++ {
			if tries == 100_000 {
				t.Fatalf("%d threads are not Go's", foreignThreads(t))
			}
		}
	})
}

func foreignThreads(t *testing.T) int {
	t.Helper()
	all, err := os.ReadDir("/proc/self/task")
	if err != nil {
		t.Fatal(err)
	}
	own := []metrics.Sample{{Name: "/sched/threads/total:threads"}}
	metrics.Read(own)
	return len(all) - int(own[0].Value.Uint64())
}
