package gpu

import (
	"reflect"
	"testing"
)

func TestPlan(t *testing.T) {
	var sequences []Sequence
	for _, length := range []int{3, 50, 10, 2, 9, 3, 10} {
		sequences = append(sequences, Sequence{IDs: make([]int32, length)})
	}
	for budget, want := range map[int][][]int{
		0:   {{1}, {2}, {6}, {4}, {0}, {5}, {3}},
		20:  {{1}, {2, 6}, {4, 0}, {5, 3}},
		349: {{1, 2, 6, 4, 0, 5}, {3}},
		350: {{1, 2, 6, 4, 0, 5, 3}},
	} {
		if got := plan(sequences, budget); !reflect.DeepEqual(got, want) {
			t.Errorf("with %d tokens: %v, want %v", budget, got, want)
		}
	}
}
