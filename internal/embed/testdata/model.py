"""Opens a model in Python as CodeNavi does in Go."""

import onnxruntime
from tokenizers import Tokenizer


def load(job):
    tokenizer = Tokenizer.from_file(job["Tokenizer"])
    tokenizer.no_padding()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    if job["Quantized"]:
        # Quantizing magnifies rounding, to cosines as low as 0.988, so both sides must do the same arithmetic.
        options.add_session_config_entry("optimization.disable_specified_optimizers", "LayerNormFusionL1;LayerNormFusionL2")
    return tokenizer, onnxruntime.InferenceSession(job["Weights"], options, providers=["CPUExecutionProvider"])
