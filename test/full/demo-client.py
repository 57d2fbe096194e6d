"""Asks the first listed model a question with the official SDK, whole and streamed."""

import json
import sys

from openai import OpenAI

base_url, question = sys.argv[1:]
client = OpenAI(base_url=base_url, api_key="unused", max_retries=0)
request = {
    "model": client.models.list().data[0].id,
    "messages": [{"role": "user", "content": question}],
    "temperature": 0,
}

whole = client.chat.completions.create(**request)
with client.chat.completions.stream(**request, stream_options={"include_usage": True}) as stream:
    streamed = stream.get_final_completion()

print(json.dumps([whole.to_dict(), streamed.to_dict()]))
