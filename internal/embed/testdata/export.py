"""Writes a BERT cross-encoder's safetensors as ONNX, in full and as int8, without PyTorch."""

import json
import sys
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import quantize_dynamic

INPUTS = ["input_ids", "attention_mask", "token_type_ids"]


def read_tensors(path):
    data = Path(path).read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    return {
        name.removeprefix("bert."): np.frombuffer(data, "<f4", np.prod(t["shape"]), start + t["data_offsets"][0]).reshape(t["shape"])
        for name, t in json.loads(data[8:start]).items()
        if t.get("dtype") == "F32"
    }


class Bert:
    def __init__(self, config, weights):
        self.config, self.tensors = json.loads(Path(config).read_text()), read_tensors(weights)
        self.nodes, self.constants = [], []

    def op(self, kind, *inputs, output=None, **attributes):
        """Adds an operator and returns the name of its output. An input is such a name, or a constant."""
        output = output or f"value{len(self.nodes)}"
        names = [x if isinstance(x, str) else self.constant(x) for x in inputs]
        self.nodes.append(helper.make_node(kind, names, [output], name=output, **attributes))
        return output

    def constant(self, value):
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value, np.float32 if isinstance(value, float) else None), name))
        return name

    def linear(self, x, name):
        return self.op("Add", self.op("MatMul", x, self.tensors[name + ".weight"].T), self.tensors[name + ".bias"])

    def norm(self, x, name):
        x = self.op("Sub", x, self.op("ReduceMean", x, axes=[-1]))
        variance = self.op("ReduceMean", self.op("Pow", x, 2.0), axes=[-1])
        x = self.op("Div", x, self.op("Sqrt", self.op("Add", variance, self.config["layer_norm_eps"])))
        return self.op("Add", self.op("Mul", x, self.tensors[name + ".weight"]), self.tensors[name + ".bias"])

    def gelu(self, x):
        erf = self.op("Erf", self.op("Div", x, 2**0.5))
        return self.op("Mul", self.op("Mul", x, self.op("Add", erf, 1.0)), 0.5)

    def embeddings(self):
        def rows(table, indexes):
            return self.op("Gather", self.tensors[f"embeddings.{table}_embeddings.weight"], indexes)

        positions = self.op("Range", 0, self.op("Gather", self.op("Shape", "input_ids"), 1), 1)
        x = self.op("Add", rows("word", "input_ids"), rows("token_type", "token_type_ids"))
        return self.norm(self.op("Add", x, rows("position", positions)), "embeddings.LayerNorm")

    def mask(self):
        padding = self.op("Sub", 1.0, self.op("Cast", "attention_mask", to=TensorProto.FLOAT))
        return self.op("Unsqueeze", self.op("Mul", padding, -1e30), [1, 2])

    def attention(self, x, mask, name):
        heads = self.config["num_attention_heads"]
        width = self.config["hidden_size"] // heads

        def split(part, order):
            return self.op("Transpose", self.op("Reshape", self.linear(x, f"{name}.{part}"), [0, 0, heads, width]), perm=order)

        scores = self.op("Div", self.op("MatMul", split("query", [0, 2, 1, 3]), split("key", [0, 2, 3, 1])), width**0.5)
        mixed = self.op("MatMul", self.op("Softmax", self.op("Add", scores, mask), axis=-1), split("value", [0, 2, 1, 3]))
        return self.op("Reshape", self.op("Transpose", mixed, perm=[0, 2, 1, 3]), [0, 0, heads * width])

    def residual(self, x, change, name):
        return self.norm(self.op("Add", self.linear(change, name + ".dense"), x), name + ".LayerNorm")

    def hidden_state(self):
        x, mask = self.embeddings(), self.mask()
        for i in range(self.config["num_hidden_layers"]):
            layer = f"encoder.layer.{i}"
            x = self.residual(x, self.attention(x, mask, layer + ".attention.self"), layer + ".attention.output")
            x = self.residual(x, self.gelu(self.linear(x, layer + ".intermediate.dense")), layer + ".output")
        return x

    def logits(self):
        first = self.op("Gather", self.hidden_state(), 0, axis=1)
        return self.linear(self.op("Tanh", self.linear(first, "pooler.dense")), "classifier")

    def save(self, value, name, folder):
        graph = helper.make_graph(
            [*self.nodes, helper.make_node("Identity", [value], [name])],
            "bert",
            [helper.make_tensor_value_info(i, TensorProto.INT64, ["batch", "tokens"]) for i in INPUTS],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None)],
            self.constants,
        )
        folder.mkdir(parents=True, exist_ok=True)
        onnx.save(helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 14)]), folder / "model.onnx")
        # Seven bits, because a CPU without VNNI overflows with eight.
        quantize_dynamic(folder / "model.onnx", folder / "model_quantized.onnx", per_channel=True, reduce_range=True)


if __name__ == "__main__":
    job = json.load(sys.stdin)
    model = Bert(job["Config"], job["Weights"])
    model.save(model.logits(), "logits", Path(job["Folder"]))
    json.dump(None, sys.stdout)
