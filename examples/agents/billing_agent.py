"""A billing assistant over plain HTTP, with only the standard library. With `npm run demo` running:

export TOOLCRIB_URL=… TOOLCRIB_KEY=… OPENAI_BASE_URL=… OPENAI_API_KEY=… MODEL=…
python3 examples/agents/billing_agent.py "What was Harbor Cargo last refunded, and why?"
"""

import json
import os
import sys
import urllib.error
import urllib.parse
import urllib.request
from typing import Any, Optional

Json = dict[str, Any]
MAX_TURNS = 12
# Long results are shortened, and the model gains read_result for the rest.
LIMITS = {"result_tokens": 1000, "schemas": 1}


def setting(name: str) -> str:
    return os.environ.get(name) or sys.exit(f"Set {name}.")


def send(url: str, token: str, body: Optional[Json] = None) -> Json:
    """A failure's JSON is returned like any other reply: it tells the model what to do next."""
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    request = urllib.request.Request(url, None if body is None else json.dumps(body).encode(), headers)
    try:
        with urllib.request.urlopen(request, timeout=300) as response:
            return json.load(response)
    except urllib.error.HTTPError as error:
        if error.headers.get_content_type() != "application/json":
            sys.exit(f"{url} answered HTTP {error.code}.")
        return json.load(error)
    except OSError as error:
        sys.exit(f"No answer from {url}: {error}")


def use_tool(run_url: str, token: str, function: Json) -> Json:
    try:
        arguments = json.loads(function["arguments"] or "{}")
    except ValueError:
        arguments = None
    if not isinstance(arguments, dict):
        return {"error": {"message": "The arguments must be a JSON object."}}
    if function["name"] == "search_tools":
        return send(f"{run_url}/search", token, arguments)
    if function["name"] == "execute_tool":
        return send(f"{run_url}/calls", token, arguments)
    if function["name"] == "read_result":
        result_id = urllib.parse.quote(str(arguments.pop("resultId", None)), safe="")
        return send(f"{run_url}/results/{result_id}", token, arguments)
    return send(f"{run_url}/calls", token, {"tool": function["name"], "arguments": arguments})


def confirm(waiting: Json, user: Json) -> Optional[Json]:
    """Asks the user, and gives what to tell the model unless the call may now be repeated."""
    if not sys.stdin.isatty():
        return waiting
    # The service key reads and decides: the run's token cannot.
    url = f"{setting('TOOLCRIB_URL').rstrip('/')}/api/v1/approvals/{waiting['approvalId']}"
    call = send(url, setting("TOOLCRIB_KEY"))
    if "error" in call:
        return call
    answer = input(f"{call['toolId']} {json.dumps(call['arguments'])}\nType yes, or why not: ")
    if answer.strip().lower() in ("y", "yes"):
        send(url, setting("TOOLCRIB_KEY"), {"decision": "approve", "user": user})
        return None
    send(url, setting("TOOLCRIB_KEY"), {"decision": "deny", "reason": answer, "user": user})
    return {"error": {"message": "The user declined this call.", "reason": answer}}


def for_model(answer: Json) -> str:
    """Under a budget, a result's text holds all its data, and ends by saying what was left out."""
    if "result" not in answer:
        return json.dumps(answer)
    texts = [block["text"] for block in answer["result"]["content"] if "text" in block]
    facts = {key: answer[key] for key in ("status", "warning", "http") if key in answer}
    return "\n".join([*texts, json.dumps(facts)] if facts else texts)


def main(question: str) -> str:
    runs_url = f"{setting('TOOLCRIB_URL').rstrip('/')}/api/v1/runs"
    model_url = f"{setting('OPENAI_BASE_URL').rstrip('/')}/chat/completions"
    principal = {"tenantId": "acme", "userId": "support-1"}
    run_request = {"principal": principal, "agent": "billing-assistant", "limits": LIMITS}
    run = send(runs_url, setting("TOOLCRIB_KEY"), run_request)
    if "error" in run:
        sys.exit(run["error"]["message"])

    functions = [
        {"name": tool["name"], "description": tool["description"], "parameters": tool["inputSchema"]}
        for tool in run["tools"]
    ]
    tools = [{"type": "function", "function": function} for function in functions]
    messages = [{"role": "system", "content": run["systemPrompt"]}, {"role": "user", "content": question}]
    for _ in range(MAX_TURNS):
        request = {"model": setting("MODEL"), "messages": messages, "tools": tools}
        reply = send(model_url, os.environ.get("OPENAI_API_KEY", "none"), request)
        if "choices" not in reply:
            sys.exit(f"The model's server answered: {reply}")
        message = reply["choices"][0]["message"]
        if not message.get("tool_calls"):
            return message["content"]
        messages.append(message)
        for call in message["tool_calls"]:
            use = (f"{runs_url}/{run['id']}", run["token"], call["function"])
            answer = use_tool(*use)
            if answer.get("approver") == "user":
                answer = confirm(answer, principal) or use_tool(*use)
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": for_model(answer)})
    sys.exit(f"The model had not finished after {MAX_TURNS} turns.")


if __name__ == "__main__":
    print(main(" ".join(sys.argv[1:]) or sys.exit('Usage: billing_agent.py "your request"')))
