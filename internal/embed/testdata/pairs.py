"""Prints the ids and then the types that Hugging Face's tokenizers gives, for each limit and then each pair of texts."""

import json
import sys

from tokenizers import Tokenizer

job = json.load(sys.stdin)
tokenizer = Tokenizer.from_str(job["Tokenizer"])
tokenizer.no_padding()
results = []
for limit in job["Limits"]:
    tokenizer.enable_truncation(limit, strategy="longest_first")
    pairs = (tokenizer.encode(*texts) for texts in job["Pairs"])
    results.append([[pair.ids, pair.type_ids] for pair in pairs])
json.dump(results, sys.stdout)
