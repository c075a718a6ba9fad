package resolve

// deepest and mostSteps bound the work for one question, which only contrived code comes near.
const deepest, mostSteps = 200, 50_000

// work is the state of the question that is being answered.
type work struct {
	depth, steps int
	// circle is the least depth of an unfinished memo that the work in hand has needed, or 0 if it has needed none.
	circle int32
}

// enter reports whether there is room for one more step. If so, the caller must leave.
func (w *work) enter() bool {
	if w.steps++; w.depth >= deepest || w.steps > mostSteps {
		return false
	}
	w.depth++
	return true
}

func (w *work) leave() { w.depth-- }

// A memo holds something that is worked out once. What depends on itself sees the value that the memo had before.
type memo[V any] struct {
	value V
	// stage is 0 at first, the depth of the work while that goes on, and then settled.
	stage int32
}

const settled = -1

// get keeps no result that rests on an unfinished memo further out. An answer thus does not depend on the questions before it.
func (m *memo[V]) get(w *work, compute func() V) V {
	if m.stage > 0 {
		w.needs(m.stage)
	}
	if m.stage != 0 || !w.enter() {
		return m.value
	}
	outer := w.circle
	m.stage, w.circle = int32(w.depth), 0
	v := compute()
	if w.circle == 0 || w.circle >= m.stage || w.steps > mostSteps {
		m.value, m.stage, w.circle = v, settled, 0
	} else {
		m.stage = 0
	}
	w.needs(outer)
	w.leave()
	return v
}

func (w *work) needs(depth int32) {
	if depth > 0 && (w.circle == 0 || depth < w.circle) {
		w.circle = depth
	}
}

// memos has a memo for each key that is asked for.
type memos[K comparable, V any] map[K]*memo[V]

func (all memos[K, V]) of(key K) *memo[V] {
	m := all[key]
	if m == nil {
		m = new(memo[V])
		all[key] = m
	}
	return m
}
