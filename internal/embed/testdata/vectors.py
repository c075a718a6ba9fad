"""Prints the unit vectors that Python's onnxruntime gives, for each case and then each of its texts."""

import json
import sys

import numpy as np
from model import load

POOLINGS = {
    "cls": lambda rows: rows[0],
    "last": lambda rows: rows[-1],
    "max": lambda rows: rows.max(axis=0),
    "mean": lambda rows: rows.mean(axis=0),
    "sqrt": lambda rows: rows.sum(axis=0) / np.sqrt(len(rows)),
    "weighted": lambda rows: np.average(rows, axis=0, weights=np.arange(1, len(rows) + 1)),
}

job = json.load(sys.stdin)
tokenizer, session = load(job)


def embed(case, text):
    tokenizer.enable_truncation(case["Limit"])
    ids = np.array([tokenizer.encode(case["Prefix"] + text).ids])
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    rows = session.run(["last_hidden_state"], inputs)[0][0, case["Skip"] :]
    vector = np.concatenate([POOLINGS[name](rows) for name in case["Pooling"].split()])
    if case["Dense"]:
        vector = np.tanh(np.reshape(case["Dense"], (len(case["Bias"]), -1)) @ vector + case["Bias"])
    return (vector / np.linalg.norm(vector)).tolist()


json.dump([[embed(case, text) for text in case["Texts"]] for case in job["Cases"]], sys.stdout)
