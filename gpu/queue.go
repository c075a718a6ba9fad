package gpu

import (
	"context"
	"slices"
	"sync"
)

// A call is one [Session.Run] in progress.
type call struct {
	ctx       context.Context // its end stops the jobs under way
	sequences []Sequence
	reduce    Reducer
	results   [][]float32 // each element is written by the worker that ran its sequence
	done      chan error  // receives once for each job, and has room for all
}

// A job is the part of a call that makes one run of the model.
type job struct {
	call     *call
	indexes  []int
	priority Priority
}

// A queue hands jobs to workers: by priority, and then in order of arrival.
type queue struct {
	slots int // no background job starts while this many jobs of either priority are running

	mu sync.Mutex // guards the fields below
	// wake has the idle workers, by the priority that they try first. A query wakes none of the background's:
	// each has a thread of low priority, which would hold one of Go's processors for as long as the kernel set it aside.
	wake    [Urgent + 1]sync.Cond
	waiting [Urgent + 1][]job
	running int
	closed  bool
}

func newQueue(slots int) *queue {
	q := &queue{slots: slots}
	for p := range q.wake {
		q.wake[p].L = &q.mu
	}
	return q
}

// push adds the jobs, unless the queue is closed.
func (q *queue) push(jobs []job) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed {
		return ErrClosed
	}
	for _, j := range jobs {
		q.waiting[j.priority] = append(q.waiting[j.priority], j)
	}
	q.announce()
	return nil
}

// take waits for a job of one of the priorities, which are tried in order. It returns false once the queue is closed.
// The worker calls finish when it has run the job.
func (q *queue) take(priorities ...Priority) (job, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for !q.closed {
		for _, p := range priorities {
			if q.ready(p) {
				j := q.waiting[p][0]
				q.waiting[p][0] = job{}
				q.waiting[p] = q.waiting[p][1:]
				q.running++
				if p == Urgent {
					q.announce()
				}
				return j, true
			}
		}
		q.wake[priorities[0]].Wait()
	}
	return job{}, false
}

func (q *queue) ready(p Priority) bool {
	return len(q.waiting[p]) > 0 && (p == Urgent || len(q.waiting[Urgent]) == 0 && q.running < q.slots)
}

// announce wakes the workers that may have a job. One that tries urgent jobs first may take background ones too.
func (q *queue) announce() {
	if q.ready(Urgent) || q.ready(Background) {
		q.wake[Urgent].Broadcast()
	}
	if q.ready(Background) {
		q.wake[Background].Broadcast()
	}
}

// finish frees j's slot. A background worker takes its own slot again, so only an urgent job's end wakes the others.
func (q *queue) finish(j job) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.running--
	if j.priority == Urgent {
		q.announce()
	}
}

// withdraw drops the call's jobs that have not started.
func (q *queue) withdraw(c *call) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for p := range q.waiting {
		q.waiting[p] = slices.DeleteFunc(q.waiting[p], func(j job) bool { return j.call == c })
	}
	q.announce()
}

// close fails the waiting jobs and releases the workers.
func (q *queue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	for p, jobs := range q.waiting {
		for _, j := range jobs {
			j.call.done <- ErrClosed
		}
		q.waiting[p] = nil
		q.wake[p].Broadcast()
	}
}
