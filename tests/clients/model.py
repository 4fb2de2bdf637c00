"""A scripted model on loopback, which speaks the four protocols that the clients use."""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]


@dataclass
class Call:
    tool: str
    input: Json


Step = Call | str


def chat(step: Step, number: int) -> list[Json]:
    delta: Json = {"role": "assistant", "content": step}
    if isinstance(step, Call):
        function = {"name": step.tool, "arguments": json.dumps(step.input)}
        delta |= {"content": None, "tool_calls": [{"index": 0, "id": f"call_{number}", "type": "function", "function": function}]}
    choices: list[Json] = [{"delta": delta}, {"delta": {}, "finish_reason": "tool_calls" if isinstance(step, Call) else "stop"}]
    common = {"id": f"reply{number}", "object": "chat.completion.chunk", "created": 0, "model": "scripted"}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    return [common | {"choices": [{"index": 0, **choice}], "usage": usage} for choice in choices]


def messages(step: Step, number: int) -> list[Json]:
    if isinstance(step, Call):
        block: Json = {"type": "tool_use", "id": f"toolu_{number}", "name": step.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step.input)}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "scripted", "content": [], "usage": usage}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if isinstance(step, Call) else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def responses(step: Step, number: int) -> list[Json]:
    item: Json = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": step}]}
    if isinstance(step, Call):
        item = {"type": "function_call", "call_id": f"call_{number}", "name": step.tool, "arguments": json.dumps(step.input)}
    return [{"type": "response.output_item.done", "item": item}, {"type": "response.completed", "response": {"id": f"reply{number}"}}]


def contents(step: Step, number: int) -> list[Json]:
    part = {"functionCall": {"id": f"call_{number}", "name": step.tool, "args": step.input}} if isinstance(step, Call) else {"text": step}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


PROTOCOLS = {"/chat/completions": chat, "/messages": messages, "/responses": responses, ":streamGenerateContent": contents}


class Model(ThreadingHTTPServer):
    def __init__(self, steps: list[Step]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.steps = steps
        # The whole conversation, as it was sent before each step.
        self.requests: list[str] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def next_step(self, request: Json) -> Step:
        # A request without tools is for a title or a summary.
        if not request.get("tools"):
            return "ok"
        self.requests.append(json.dumps(request, ensure_ascii=False))
        return self.steps[len(self.requests) - 1] if len(self.requests) <= len(self.steps) else "Done."


class Handler(BaseHTTPRequestHandler):
    server: Model

    def log_message(self, format: str, *args: object) -> None:
        pass

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        protocol = next((speak for ending, speak in PROTOCOLS.items() if self.path.split("?")[0].endswith(ending)), None)
        if protocol is None:
            self.send_error(404)
            return
        request = json.loads(body)
        events = protocol(self.server.next_step(request), len(self.server.requests))
        kind, text = "text/event-stream", ""
        for event in events:
            text += f"event: {event['type']}\n" if "type" in event else ""
            text += f"data: {json.dumps(event)}\n\n"
        if protocol is chat and request.get("stream"):
            text += "data: [DONE]\n\n"
        elif protocol is chat:
            choice = events[1]["choices"][0] | {"message": events[0]["choices"][0]["delta"]}
            kind, text = "application/json", json.dumps(events[0] | {"object": "chat.completion", "choices": [choice]})
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())
