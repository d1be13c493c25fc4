import asyncio
import os
import sys

from mcp import Client, StdioServerParameters

from tests.recalling import MARK


def test_the_official_client_uses_every_tool_of_the_real_server(stale):
    async def converse():
        server = StdioServerParameters(command="lorehooks", args=["mcp"], env=dict(os.environ), cwd=stale.root)
        async with Client(server) as client:
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            assert set(tools) == {"ask", "why", "check", "note"}
            assert tools["ask"].input_schema["required"] == ["query"]
            for name, arguments in (("ask", {"query": "retry"}), ("why", {"path": "gateway.py"})):
                result = await client.call_tool(name, arguments)
                assert MARK in result.content[0].text
                assert (
                    result.structured_content["learnings"][0]["mark"] == MARK + ' --touches "<path#symbol>" "<advice>"'
                )

            refused = await client.call_tool("note", {"title": "Typo", "touches": ["gateway.py#Gateway.charg"]})
            assert refused.is_error and "Gateway.charge" in refused.content[0].text
            successor = {"title": "Never retry", "replaces": ["l-aaaaaa01"], "touches": ["gateway.py#charge"]}
            id = (await client.call_tool("note", successor)).structured_content["id"]
            answer = (await client.call_tool("ask", {"query": "retry"})).structured_content
            assert [(each["id"], each["missing"]) for each in answer["learnings"]] == [(id, [])]
            assert (await client.call_tool("check", {})).content[0].text == "The staged changes pass."

            base = stale.commit()
            stale.git("rm", "gateway.py")
            result = await client.call_tool("check", {})
            assert not result.structured_content["ok"] and f"--replaces {id}" in result.content[0].text
            stale.commit()
            assert "Nothing is staged" in (await client.call_tool("check", {})).content[0].text
            assert not (await client.call_tool("check", {"from_ref": base})).structured_content["ok"]

    asyncio.run(converse())


def test_without_the_extra_only_the_server_is_missing(guarded):
    script = "import sys, lorehooks.__main__ as m; sys.modules['mcp'] = None; m.main()"
    assert "`mcp` extra" in guarded.run(sys.executable, "-c", script, "mcp", code=2).stderr
    assert "l-aaaaaa01" in guarded.run(sys.executable, "-c", script, "ask", "retry", code=0).stdout
