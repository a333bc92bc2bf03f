"""Run by tests/client/test_frameworks.py, which supplies the server.

Each generator drives one framework: its model makes one call, always under the same id, and then
answers with what it was told.
"""

import asyncio
import json
from uuid import uuid4

import pydantic_ai
import pytest
from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import Command
from openai.types.responses import (
    ResponseFunctionToolCall,
    ResponseOutputMessage,
    ResponseOutputText,
)
from pydantic_ai.models.function import FunctionModel

import agents
from ringi_client.langchain import RingiMiddleware
from ringi_client.openai_agents import ask_again as ask_again_for_state
from ringi_client.openai_agents import gated_tool
from ringi_client.pydantic_ai import RingiToolset, ask_again


def openai_agents(ringi, function, tool, arguments, **options):
    class Model(agents.Model):
        async def get_response(self, system_instructions, input, *_, **__):
            if "output" in input[-1]:
                text = ResponseOutputText(
                    type="output_text", text=input[-1]["output"], annotations=[]
                )
                item = ResponseOutputMessage(
                    id="m", type="message", role="assistant", status="completed", content=[text]
                )
            else:
                item = ResponseFunctionToolCall(
                    type="function_call",
                    call_id="call_0",
                    name=function.__name__,
                    arguments=json.dumps(arguments),
                )
            return agents.ModelResponse([item], agents.Usage(), None)

        def stream_response(self, *_, **__):
            raise NotImplementedError

    tools = [gated_tool(ringi, tool, **options)(function)]
    agent, given, run_id = agents.Agent("shop", model=Model(), tools=tools), "Go.", str(uuid4())
    while True:
        with ringi.call(run_id=run_id):
            if isinstance(given, agents.RunState):
                asyncio.run(ask_again_for_state(given))
            result = asyncio.run(agents.Runner.run(agent, given))
        yield None if result.interruptions else result.final_output
        given = result.to_state()


def langchain(ringi, function, tool, arguments, **options):
    """Async, and resumed with a Command. The example is neither."""

    class Model(BaseChatModel):
        _llm_type = "scripted"

        def bind_tools(self, *_, **__):
            return self

        def _generate(self, messages, *_, **__):
            call = {"id": "call_0", "name": function.__name__, "args": arguments}
            is_told = isinstance(messages[-1], ToolMessage)
            reply = AIMessage(messages[-1].text) if is_told else AIMessage("", tool_calls=[call])
            return ChatResult(generations=[ChatGeneration(message=reply)])

    middleware = [RingiMiddleware(ringi, names={function.__name__: tool}, **options)]
    agent = create_agent(Model(), [function], middleware=middleware, checkpointer=InMemorySaver())
    given = {"messages": ["Go."]}
    while True:
        result = asyncio.run(agent.ainvoke(given, {"configurable": {"thread_id": "1"}}))
        yield None if "__interrupt__" in result else result["messages"][-1].text
        given = Command(resume="approve")


def langgraph(ringi, function, tool, arguments, **options):
    gate = RingiMiddleware(ringi, names={function.__name__: tool}, **options)
    graph = StateGraph(MessagesState)
    graph.add_node("tools", ToolNode([function], wrap_tool_call=gate.wrap_tool_call))
    graph = graph.add_edge(START, "tools").compile(InMemorySaver())
    call = {"id": "call_0", "name": function.__name__, "args": arguments}
    given = {"messages": [AIMessage("", tool_calls=[call])]}
    while True:
        result = graph.invoke(given, {"configurable": {"thread_id": "1"}})
        yield None if "__interrupt__" in result else result["messages"][-1].text
        given = None


def pydantic(ringi, function, tool, arguments, **options):
    def model(messages, _):
        if len(messages) == 1:
            part = pydantic_ai.ToolCallPart(function.__name__, arguments, "call_0")
        else:
            part = pydantic_ai.TextPart(str(messages[-1].parts[0].content))
        return pydantic_ai.ModelResponse([part])

    tools = pydantic_ai.FunctionToolset([function])
    agent = pydantic_ai.Agent(
        FunctionModel(model),
        toolsets=[RingiToolset(tools, ringi, names={function.__name__: tool}, **options)],
        output_type=[str, pydantic_ai.DeferredToolRequests],
    )
    result = asyncio.run(agent.run("Go."))
    while not isinstance(result.output, str):
        yield None
        results = ask_again(result.output)
        result = asyncio.run(
            agent.run(message_history=result.all_messages(), deferred_tool_results=results)
        )
    yield result.output


@pytest.fixture(params=[openai_agents, langchain, langgraph, pydantic])
def start(request):
    """Each `next` runs until the answer, or until a pause, which gives None."""
    return request.param
