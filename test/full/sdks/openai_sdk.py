"""Asks for chat, a tool loop and structured output with the parse and stream helpers."""

import json
import sys

import openai
from pydantic import BaseModel


class Place(BaseModel):
    city: str


base_url, model, prompts = sys.argv[1], sys.argv[2], json.loads(sys.argv[3])
completions = openai.OpenAI(base_url=base_url, api_key="unused", max_retries=0).chat.completions
tools = [openai.pydantic_function_tool(Place, name="weather")]


def streamed(**request):
    with completions.stream(**request) as stream:
        return stream.get_final_completion()


def answers(send):
    def ask(messages, **fields):
        return send(model=model, messages=messages, **fields).choices[0].message

    def user(name):
        return [{"role": "user", "content": prompts[name]}]

    history = user("tools")
    history.append(ask(history, tools=tools))
    for call in history[-1].tool_calls:
        result = f"Rain in {call.function.parsed_arguments.city}"
        history.append({"role": "tool", "tool_call_id": call.id, "content": result})
    return {
        "chat": ask(user("chat")).content,
        "tools": ask(history, tools=tools).content,
        "structured": ask(user("structured"), response_format=Place).parsed.model_dump(),
    }


print(json.dumps({"whole": answers(completions.parse), "streamed": answers(streamed)}))
