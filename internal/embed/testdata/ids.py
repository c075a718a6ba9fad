"""Prints the ids that Hugging Face's tokenizers gives, for each limit and then each text."""

import json
import sys

from tokenizers import Tokenizer

job = json.load(sys.stdin)
tokenizer = Tokenizer.from_str(job["Tokenizer"])
tokenizer.no_padding()
ids = []
for limit in job["Limits"]:
    tokenizer.enable_truncation(limit)
    ids.append([tokenizer.encode(text).ids for text in job["Texts"]])
json.dump(ids, sys.stdout)
