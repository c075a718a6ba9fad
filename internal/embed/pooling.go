package embed

import (
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"slices"
)

// A pooling makes one row out of a row for each token.
type pooling string

const (
	poolFirst    pooling = "cls"
	poolMax      pooling = "max"
	poolMean     pooling = "mean"
	poolMeanSqrt pooling = "mean_sqrt_len_tokens"
	poolWeighted pooling = "weightedmean"
	poolLast     pooling = "lasttoken"
)

// poolings is written as one name or as a list.
type poolings []pooling

func (p *poolings) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]pooling)(p))
	}
	*p = make(poolings, 1)
	return json.Unmarshal(data, &(*p)[0])
}

func (r *recipe) readPooling(dir string) error {
	settings := struct {
		Modes         poolings `json:"pooling_mode"`
		First         bool     `json:"pooling_mode_cls_token"`
		Max           bool     `json:"pooling_mode_max_tokens"`
		Mean          bool     `json:"pooling_mode_mean_tokens"`
		MeanSqrt      bool     `json:"pooling_mode_mean_sqrt_len_tokens"`
		Weighted      bool     `json:"pooling_mode_weightedmean_tokens"`
		Last          bool     `json:"pooling_mode_lasttoken"`
		IncludePrefix bool     `json:"include_prompt"`
	}{IncludePrefix: true}
	file := filepath.Join(dir, "config.json")
	if err := readJSON(file, &settings); err != nil {
		return err
	}
	known := []pooling{poolFirst, poolMax, poolMean, poolMeanSqrt, poolWeighted, poolLast}
	r.pooling, r.statesPooling, r.skipPrefix = settings.Modes, true, !settings.IncludePrefix
	if len(r.pooling) == 0 {
		for i, on := range []bool{settings.First, settings.Max, settings.Mean, settings.MeanSqrt, settings.Weighted, settings.Last} {
			if on {
				r.pooling = append(r.pooling, known[i])
			}
		}
	}
	if len(r.pooling) == 0 || slices.ContainsFunc(r.pooling, func(p pooling) bool { return !slices.Contains(known, p) }) {
		return fmt.Errorf("%s must name its pooling, from %v", file, known)
	}
	return nil
}

// vector makes a text's unit vector from the model's rows, or returns nil if they give no direction.
// The first skip rows belong to a prefix that does not count.
func (r recipe) vector(rows []float32, width, skip int) []float32 {
	v := make([]float32, len(r.pooling)*width)
	for i, p := range r.pooling {
		p.apply(v[i*width:][:width], rows, min(skip, len(rows)/width-1))
	}
	for _, layer := range r.layers {
		v = layer.apply(v)
	}
	return normalize(v)
}

// apply pools rows into out, which holds zeros.
func (p pooling) apply(out, rows []float32, skip int) {
	width := len(out)
	switch p {
	case poolFirst:
		copy(out, rows)
	case poolLast:
		copy(out, rows[len(rows)-width:])
	case poolMax:
		copy(out, rows[skip*width:])
		for row := range slices.Chunk(rows[skip*width:], width) {
			for i, x := range row {
				out[i] = max(out[i], x)
			}
		}
	case poolMean, poolMeanSqrt, poolWeighted:
		p.average(out, rows, skip)
	}
}

func (p pooling) average(out, rows []float32, skip int) {
	var total float32
	for token := skip; token < len(rows)/len(out); token++ {
		weight := float32(1)
		if p == poolWeighted {
			weight = float32(token + 1)
		}
		total += weight
		for i, x := range rows[token*len(out):][:len(out)] {
			out[i] += weight * x
		}
	}
	if p == poolMeanSqrt {
		total = float32(math.Sqrt(float64(total)))
	}
	for i := range out {
		out[i] /= total
	}
}

// normalize scales v to unit length in place. It returns nil if v is zero or not finite.
func normalize(v []float32) []float32 {
	var squares float64
	for _, x := range v {
		squares += float64(x) * float64(x)
	}
	if squares == 0 || math.IsNaN(squares) || math.IsInf(squares, 0) {
		return nil
	}
	scale := 1 / math.Sqrt(squares)
	for i, x := range v {
		v[i] = float32(float64(x) * scale)
	}
	return v
}
