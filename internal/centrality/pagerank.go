package centrality

// After these rounds, the error is below damping to their power, which is 0.15%.
const damping, rounds = 0.85, 40

// pageRank returns the rank of each of some nodes. Those with no edge are left out, with 0, and the mean of the rest is 1.
func pageRank(nodes int, edges []edge) []float32 {
	outgoing, linked := make([]uint32, nodes), make([]bool, nodes)
	for _, e := range edges {
		outgoing[e.from()]++
		linked[e.from()], linked[e.to()] = true, true
	}
	var members []uint32
	rank, next := make([]float32, nodes), make([]float32, nodes)
	for n := range uint32(nodes) {
		if linked[n] {
			members, rank[n] = append(members, n), 1
		}
	}
	for range rounds {
		var stranded float64 // what the nodes that lead nowhere have goes to all alike
		for _, n := range members {
			if outgoing[n] == 0 {
				stranded += float64(rank[n])
			}
		}
		for _, n := range members {
			next[n] = float32(1 - damping + damping*stranded/float64(len(members)))
		}
		for _, e := range edges {
			next[e.to()] += damping * rank[e.from()] / float32(outgoing[e.from()])
		}
		rank, next = next, rank
	}
	return rank
}
