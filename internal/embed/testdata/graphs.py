"""Prints tiny ONNX models in base64, by name. Each gives a token the row [1, its id / 1000]."""

import base64
import json
import sys

import numpy as np
from onnx import TensorProto, helper, numpy_helper

TABLE = np.stack([np.ones(30522), np.arange(30522) / 1000], axis=1).astype(np.float32)


def model(inputs, outputs, table=TABLE, more=()):
    nodes = [
        helper.make_node("Gather", ["table", inputs[0]], ["last_hidden_state"]),
        helper.make_node("ReduceMax", ["last_hidden_state"], ["sentence_embedding"], axes=[1], keepdims=0),
        helper.make_node("ReduceMean", ["last_hidden_state"], ["mean"], axes=[1], keepdims=0),
        *more,
    ]
    graph = helper.make_graph(
        nodes,
        "tiny",
        [helper.make_tensor_value_info(name, TensorProto.INT64, ["batch", "tokens"]) for name in inputs],
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
        [numpy_helper.from_array(table, "table")],
    )
    data = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)]).SerializeToString()
    return base64.b64encode(data).decode()


def endless():
    """Returns operators that pass the mean around a loop, 2**40 times for each token past the second."""

    def values(*pairs):
        return [helper.make_tensor_value_info(name, kind, shape) for name, kind, shape in pairs]

    body = helper.make_graph(
        [helper.make_node("Identity", ["go"], ["again"]), helper.make_node("Neg", ["row"], ["next"])],
        "turn",
        values(("turn", TensorProto.INT64, []), ("go", TensorProto.BOOL, []), ("row", TensorProto.FLOAT, None)),
        values(("again", TensorProto.BOOL, []), ("next", TensorProto.FLOAT, None)),
    )
    return [
        helper.make_node("Constant", [], ["two"], value_int=2),
        helper.make_node("Constant", [], ["many"], value_int=2**40),
        helper.make_node("Size", ["input_ids"], ["tokens"]),
        helper.make_node("Sub", ["tokens", "two"], ["extra"]),
        helper.make_node("Mul", ["extra", "many"], ["turns"]),
        helper.make_node("Loop", ["turns", "", "mean"], ["looped"], body=body),
    ]


json.dump(
    {
        "both": model(["input_ids", "attention_mask", "position_ids"], ["last_hidden_state", "sentence_embedding"]),
        "unmasked": model(["input_ids"], ["mean"]),
        "images": model(["pixel_values"], ["last_hidden_state"]),
        "zeros": model(["input_ids"], ["last_hidden_state"], TABLE * 0),
        "endless": model(["input_ids"], ["looped"], more=endless()),
        "infinite score": model(["input_ids"], ["mean"], TABLE[:, :1] * np.inf),
        "one score": model(["input_ids"], ["mean"], TABLE[:, 1:]),
        "small vocabulary": model(["input_ids"], ["last_hidden_state"], TABLE[:10]),
    },
    sys.stdout,
)
