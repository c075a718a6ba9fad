package gpu

import (
	"slices"
	"testing"
	"testing/synctest"
)

func mustPush(t *testing.T, q *queue, c *call, priority Priority, indexes ...int) {
	t.Helper()
	for _, i := range indexes {
		if err := q.push([]job{{c, []int{i}, priority}}); err != nil {
			t.Fatal(err)
		}
	}
}

// A GPU has one worker for both priorities.
func TestOneWorkerTakesUrgentJobsFirst(t *testing.T) {
	q, kept, dropped := newQueue(1), new(call), new(call)
	mustPush(t, q, dropped, Background, 9)
	mustPush(t, q, kept, Background, 2, 3)
	mustPush(t, q, kept, Urgent, 0, 1)
	q.withdraw(dropped)
	var order []int
	for range 4 {
		j, _ := q.take(Urgent, Background)
		order = append(order, j.indexes...)
		q.finish(j)
	}
	if !slices.Equal(order, []int{0, 1, 2, 3}) {
		t.Errorf("order = %v", order)
	}
}

func TestBackgroundJobLeavesItsCoreToAnUrgentOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, started := newQueue(1), make(chan job, 1)
		mustPush(t, q, nil, Urgent, 0)
		mustPush(t, q, nil, Background, 1)
		urgent, _ := q.take(Urgent)
		go func() {
			j, _ := q.take(Background)
			started <- j
		}()
		synctest.Wait()
		if len(started) > 0 {
			t.Error("the background job started while the only slot was taken")
		}
		q.finish(urgent)
		if j := <-started; j.indexes[0] != 1 {
			t.Errorf("started %v", j)
		}
	})
}
