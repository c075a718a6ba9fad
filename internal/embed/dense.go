package embed

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
)

// A dense layer follows the pooling in some models, and is saved beside their ONNX file rather than in it.
type dense struct {
	inputs  int
	weights []float32 // a row of inputs numbers for each output
	bias    []float32
	tanh    bool
}

func readDense(dir string) (dense, error) {
	var settings struct {
		Inputs     int    `json:"in_features"`
		Outputs    int    `json:"out_features"`
		Bias       bool   `json:"bias"`
		Activation string `json:"activation_function"`
	}
	if err := readJSON(filepath.Join(dir, "config.json"), &settings); err != nil {
		return dense{}, err
	}
	d := dense{inputs: settings.Inputs, tanh: strings.HasSuffix(settings.Activation, ".Tanh")}
	if !d.tanh && !strings.HasSuffix(settings.Activation, ".Identity") {
		return dense{}, fmt.Errorf("the activation %q in %s is not supported", settings.Activation, dir)
	}
	file := filepath.Join(dir, "model.safetensors")
	data, err := os.ReadFile(file)
	if err != nil {
		return dense{}, err
	}
	if d.weights, err = readTensor(data, "linear.weight"); err == nil && settings.Bias {
		d.bias, err = readTensor(data, "linear.bias")
	}
	if err != nil {
		return dense{}, fmt.Errorf("read %s: %w", file, err)
	}
	if d.inputs <= 0 || len(d.weights) != d.inputs*settings.Outputs || settings.Bias && len(d.bias) != settings.Outputs {
		return dense{}, fmt.Errorf("%s does not have the size that its config.json states", file)
	}
	return d, nil
}

// apply returns nil if in is not as wide as the layer.
func (d dense) apply(in []float32) []float32 {
	if len(in) != d.inputs {
		return nil
	}
	out := make([]float32, len(d.weights)/d.inputs)
	copy(out, d.bias)
	for o := range out {
		for i, w := range d.weights[o*d.inputs:][:d.inputs] {
			out[o] += w * in[i]
		}
		if d.tanh {
			out[o] = float32(math.Tanh(float64(out[o])))
		}
	}
	return out
}

// readTensor returns one tensor of a safetensors file. The file is the length of a JSON header (8 bytes, little-endian),
// the header, and the numbers, to which the header's offsets refer.
func readTensor(file []byte, name string) ([]float32, error) {
	if len(file) < 8 || binary.LittleEndian.Uint64(file) > uint64(len(file)-8) {
		return nil, errors.New("not a safetensors file")
	}
	start := 8 + binary.LittleEndian.Uint64(file)
	var header map[string]struct {
		Type    string    `json:"dtype"`
		Offsets [2]uint64 `json:"data_offsets"`
	}
	if err := json.Unmarshal(file[8:start], &header); err != nil {
		return nil, err
	}
	tensor, numbers := header[name], file[start:]
	from, to := tensor.Offsets[0], tensor.Offsets[1]
	if tensor.Type != "F32" || from > to || to > uint64(len(numbers)) {
		return nil, fmt.Errorf("it has no whole float32 tensor %s", name)
	}
	values := make([]float32, (to-from)/4)
	_, err := binary.Decode(numbers[from:to], binary.LittleEndian, values)
	return values, err
}
