"""Asks for chat, a tool loop and structured output with LangChain, whole and streamed."""

import json
import sys

from langchain_core.messages import HumanMessage
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from pydantic import BaseModel


class Place(BaseModel):
    city: str


@tool
def weather(city: str) -> str:
    """Gives the weather in a city."""
    return f"Rain in {city}"


base_url, model, prompts = sys.argv[1], sys.argv[2], json.loads(sys.argv[3])


def answers(**settings):
    chat = ChatOpenAI(base_url=base_url, model=model, api_key="unused", max_retries=0, **settings)
    with_tools = chat.bind_tools([weather])
    history = [HumanMessage(prompts["tools"])]
    history.append(with_tools.invoke(history))
    history += [weather.invoke(call) for call in history[-1].tool_calls]

    by_schema = chat.with_structured_output(Place).invoke(prompts["structured"])
    by_call = chat.with_structured_output(Place, method="function_calling")
    assert by_call.invoke(prompts["forced"]) == by_schema
    return {
        "chat": chat.invoke(prompts["chat"]).content,
        "tools": with_tools.invoke(history).content,
        "structured": by_schema.model_dump(),
    }


streamed = answers(streaming=True, stream_usage=True, max_tokens=200)
print(json.dumps({"whole": answers(), "streamed": streamed}))
