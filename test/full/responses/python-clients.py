"""Runs one client's tool loop, and prints the cities that it looked up and its last answer.

Usage: python-clients.py CLIENT BASE_URL MODEL PROMPT
"""

import asyncio
import json
import sys

from openai import AsyncOpenAI, OpenAI

client_name, base_url, model, prompt = sys.argv[1:]
connection = {"base_url": base_url, "api_key": "unused", "max_retries": 0}
cities = []


def weather(city: str) -> str:
    """Tells the weather in a city."""
    cities.append(city)
    return "sleet"


def tool_loop(ask):
    parameters = {"type": "object", "properties": {"city": {"type": "string"}}}
    tools = [{"type": "function", "name": "weather", "parameters": parameters, "strict": False}]
    # Strict validation holds every reply to the SDK's own types.
    responses = OpenAI(**connection, _strict_response_validation=True).responses
    asked = ask(responses, model=model, tools=tools, input=prompt)
    results = [
        {
            "type": "function_call_output",
            "call_id": item.call_id,
            "output": weather(**json.loads(item.arguments)),
        }
        for item in asked.output
        if item.type == "function_call"
    ]
    answer = ask(responses, model=model, tools=tools, input=results, previous_response_id=asked.id)
    return answer.output_text


def whole(responses, **request):
    return responses.create(**request)


def streamed(responses, **request):
    with responses.stream(**request) as stream:
        return stream.get_final_response()


def resumed(responses, **request):
    with responses.create(**request, background=True, stream=True) as dropped:
        created = next(dropped)
    position = {"response_id": created.response.id, "starting_after": created.sequence_number}
    with responses.stream(**position) as stream:
        return stream.get_final_response()


async def agent_loop(stream):
    import agents

    agents.set_tracing_disabled(True)
    agents.set_default_openai_client(AsyncOpenAI(**connection), use_for_tracing=False)
    tools = [agents.function_tool(weather)]
    agent = agents.Agent(name="Forecaster", instructions="Be brief.", model=model, tools=tools)
    if not stream:
        return (await agents.Runner.run(agent, prompt)).final_output
    run = agents.Runner.run_streamed(agent, prompt)
    async for _ in run.stream_events():
        pass
    return run.final_output


CLIENTS = {
    "sdk-whole": lambda: tool_loop(whole),
    "sdk-streamed": lambda: tool_loop(streamed),
    "sdk-resumed": lambda: tool_loop(resumed),
    "agents-whole": lambda: asyncio.run(agent_loop(stream=False)),
    "agents-streamed": lambda: asyncio.run(agent_loop(stream=True)),
}

text = CLIENTS[client_name]()
print(json.dumps({"cities": cities, "text": text}))
