package gpu

import (
	"context"
	"errors"
	"fmt"
	"slices"

	ort "github.com/yalue/onnxruntime_go"
)

// The inputs that an encoder may have, under the names that Hugging Face's exporters give them.
const (
	inputIDs      = "input_ids"
	attentionMask = "attention_mask"
	tokenTypeIDs  = "token_type_ids"
	positionIDs   = "position_ids"
)

// A graph is a loaded model. Several goroutines may run it at once, each with its own scratch.
type graph struct {
	session  *ort.DynamicAdvancedSession
	inputs   []string
	output   string
	perToken bool // the output has a row for each token, rather than one for each sequence
	width    int  // numbers in a row
}

// scratch holds the memory behind one run's tensors, so that runs leave no garbage.
type scratch struct {
	in  []int64
	out []float32
}

func openGraph(cfg Config) (*graph, error) {
	g := new(graph)
	if err := g.readSignature(cfg.Model, cfg.Outputs); err != nil {
		return nil, err
	}
	options, err := newOptions(cfg.Device)
	if err != nil {
		return nil, err
	}
	g.session, err = ort.NewDynamicAdvancedSession(cfg.Model, g.inputs, []string{g.output}, options)
	if err != nil {
		return nil, errors.Join(err, options.Destroy())
	}
	if err := errors.Join(options.Destroy(), g.measure()); err != nil {
		return nil, errors.Join(err, g.session.Destroy())
	}
	return g, nil
}

// readSignature finds the inputs to feed and the output to read. The binding learns them from a session of its own,
// which is made as cheap as it can be.
func (g *graph) readSignature(model string, preferred []string) (err error) {
	options, err := newOptions(CPU)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, options.Destroy()) }()
	if err := errors.Join(
		options.SetGraphOptimizationLevel(ort.GraphOptimizationLevelDisableAll),
		options.AddSessionConfigEntry("session.disable_prepacking", "1"),
	); err != nil {
		return err
	}
	inputs, outputs, err := ort.GetInputOutputInfoWithOptions(model, options)
	if err != nil {
		return err
	}
	for _, in := range inputs {
		if !slices.Contains([]string{inputIDs, attentionMask, tokenTypeIDs, positionIDs}, in.Name) {
			return fmt.Errorf("not a text encoder: it needs the input %q", in.Name)
		}
		g.inputs = append(g.inputs, in.Name)
	}
	if !slices.Contains(g.inputs, inputIDs) || len(outputs) == 0 {
		return fmt.Errorf("not a text encoder: it needs an input named %s and an output", inputIDs)
	}
	g.output = outputs[0].Name
	for _, name := range preferred {
		if slices.ContainsFunc(outputs, func(o ort.InputOutputInfo) bool { return o.Name == name }) {
			g.output = name
			break
		}
	}
	return nil
}

// measure runs one short sequence. That gives the output's shape, which a model need not declare, and proves that the device works.
func (g *graph) measure() (err error) {
	outputs := []ort.Value{nil}
	if err := g.infer(context.Background(), []Sequence{{IDs: []int32{0, 0}}}, 2, new(scratch), outputs); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, outputs[0].Destroy()) }()
	shape := outputs[0].GetShape()
	if _, ok := outputs[0].(*ort.Tensor[float32]); !ok || len(shape) < 2 || len(shape) > 3 {
		return fmt.Errorf("not a text encoder: its output %q is not rows of float32", g.output)
	}
	g.perToken, g.width = len(shape) == 3, int(shape[len(shape)-1])
	return nil
}

// run returns each sequence's rows, without those of its padding. They are valid until buf is used again.
func (g *graph) run(ctx context.Context, sequences []Sequence, buf *scratch) ([][]float32, error) {
	length := 0
	for _, s := range sequences {
		length = max(length, len(s.IDs))
	}
	shape, stride := ort.NewShape(int64(len(sequences)), int64(g.width)), g.width
	if g.perToken {
		shape, stride = ort.NewShape(int64(len(sequences)), int64(length), int64(g.width)), length*g.width
	}
	buf.out = resize(buf.out, len(sequences)*stride)
	output, err := ort.NewTensor(shape, buf.out)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(g.infer(ctx, sequences, length, buf, []ort.Value{output}), output.Destroy()); err != nil {
		return nil, err
	}
	rows := make([][]float32, len(sequences))
	for i, s := range sequences {
		rows[i] = buf.out[i*stride:][:min(stride, len(s.IDs)*g.width)]
	}
	return rows, nil
}

// infer runs the sequences, padded on the right to length.
func (g *graph) infer(ctx context.Context, sequences []Sequence, length int, buf *scratch, outputs []ort.Value) (err error) {
	size := len(sequences) * length
	buf.in = resize(buf.in, len(g.inputs)*size)
	clear(buf.in)
	inputs := make([]ort.Value, 0, len(g.inputs))
	defer func() {
		for _, in := range inputs {
			err = errors.Join(err, in.Destroy())
		}
	}()
	for i, name := range g.inputs {
		data := buf.in[i*size:][:size]
		for row, s := range sequences {
			fill(data[row*length:], name, s)
		}
		in, err := ort.NewTensor(ort.NewShape(int64(len(sequences)), int64(length)), data)
		if err != nil {
			return err
		}
		inputs = append(inputs, in)
	}
	return g.execute(ctx, inputs, outputs)
}

// execute makes one run. If ctx ends, the runtime gives up before the graph's next operator.
func (g *graph) execute(ctx context.Context, inputs, outputs []ort.Value) error {
	options, err := ort.NewRunOptions()
	if err != nil {
		return err
	}
	terminated := make(chan error, 1)
	stop := context.AfterFunc(ctx, func() { terminated <- options.Terminate() })
	err = g.session.RunWithOptions(inputs, outputs, options)
	if !stop() {
		err = errors.Join(ctx.Err(), <-terminated) // the options must outlive Terminate
	}
	return errors.Join(err, options.Destroy())
}

// fill writes one sequence's part of the named input into a row of zeros.
func fill(row []int64, input string, s Sequence) {
	for i, id := range s.IDs {
		switch input {
		case inputIDs:
			row[i] = int64(id)
		case attentionMask:
			row[i] = 1
		case tokenTypeIDs:
			if i < len(s.Types) {
				row[i] = int64(s.Types[i])
			}
		case positionIDs:
			row[i] = int64(i)
		}
	}
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
