"""Runs semble for the benchmark. Each message, in or out, is one line of JSON.

driver.py model DIR         names the model to use; a stand-in is written to DIR
driver.py serve MODEL ROOT  indexes ROOT, or loads its saved index, and answers requests
"""

import json
import sys
import time

from semble import SembleIndex
from semble.cache import save_index_to_cache
from semble.index.dense import load_model
from semble.utils import resolve_model_name

STAND_IN_TOKENIZER = "Xenova/all-MiniLM-L6-v2"
# The default model has 16 million parameters for some 63,500 tokens.
STAND_IN_DIMENSIONS = 256


def send(**message: object) -> None:
    print(json.dumps(message), flush=True)


def choose_model(folder: str) -> None:
    name = resolve_model_name()
    try:
        load_model(name)
    except Exception as error:  # the hub's client has no one type for "cannot download"
        rows = write_stand_in(folder)
        send(
            path=folder,
            description=f"a STAND-IN model, because {name} did not load ({type(error).__name__}): "
            f"a static table of {rows} x {STAND_IN_DIMENSIONS} random numbers, with the tokenizer of {STAND_IN_TOKENIZER}. "
            "Every step of indexing and search runs, so its time and memory estimate the real model's; its ranking does not",
        )
    else:
        send(path=name, description=f"the model {name}")


def write_stand_in(folder: str) -> int:
    """Saves a static model and returns its rows. Looking vectors up and averaging them costs the same whatever they hold."""
    import numpy as np
    from huggingface_hub import hf_hub_download
    from model2vec import StaticModel
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(STAND_IN_TOKENIZER, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    table = np.random.default_rng(0).standard_normal((tokenizer.get_vocab_size(), STAND_IN_DIMENSIONS), dtype=np.float32)
    StaticModel(table, tokenizer, normalize=True).save_pretrained(folder)
    return len(table)


def serve(model: str, root: str) -> None:
    index = SembleIndex.from_path(root, model_path=model)
    sizes = index._file_sizes  # already known, so that reporting them adds nothing to the start-up time
    send(files=len(sizes), bytes=sum(sizes.values()), chunks=len(index.chunks), restored=index.loaded_from_disk)
    for line in sys.stdin:
        request = json.loads(line)
        if request.get("save"):
            save_index_to_cache(index, root)
            send()
            continue
        if request.get("keywords"):
            chunks = [r.chunk for r in index.search(request["query"], top_k=10, alpha=0.0)]
            places = [{"path": c.file_path, "start_line": c.start_line, "end_line": c.end_line} for c in chunks]
            send(chunks=[{"place": place, "code": c.content} for place, c in zip(places, chunks)])
            continue
        start = time.perf_counter_ns()
        results = index.search(request["query"], top_k=10)
        send(nanoseconds=time.perf_counter_ns() - start, paths=[r.chunk.file_path for r in results])


if __name__ == "__main__":  # semble's workers import this file too
    {"model": choose_model, "serve": serve}[sys.argv[1]](*sys.argv[2:])
