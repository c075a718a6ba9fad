"""Prints the logits that Python's onnxruntime gives, for each query and then each passage."""

import json
import sys

import numpy as np
from model import load

job = json.load(sys.stdin)
tokenizer, session = load(job)
tokenizer.enable_truncation(job["Limit"], strategy="longest_first")


def logit(query, passage):
    pair = tokenizer.encode(query, passage)
    inputs = {"input_ids": pair.ids, "attention_mask": pair.attention_mask, "token_type_ids": pair.type_ids}
    return session.run(["logits"], {name: np.array([row]) for name, row in inputs.items()})[0].item()


json.dump([[logit(query, passage) for passage in job["Passages"]] for query in job["Queries"]], sys.stdout)
