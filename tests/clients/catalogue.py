"""How each client is installed, and how it is run against the scripted model. `$URL` and `$KB` are filled in."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field

from model import Call


@dataclass
class Client:
    package: str
    command: str
    write: Callable[[str, str], Call]
    shell: Callable[[str], Call]
    environment: dict[str, str] = field(default_factory=dict)
    home_files: dict[str, str] = field(default_factory=dict)


def writer(tool: str, path_key: str, text_key: str = "content") -> Callable[[str, str], Call]:
    return lambda path, text: Call(tool, {path_key: path, text_key: text})


def shell(tool: str, key: str = "command", **others: object) -> Callable[[str], Call]:
    return lambda command: Call(tool, {key: command, **others})


def patch(path: str, text: str) -> Call:
    added = "".join(f"+{line}\n" for line in text.splitlines())
    return Call("exec_command", {"cmd": f"apply_patch <<'END'\n*** Begin Patch\n*** Add File: {path}\n{added}*** End Patch\nEND"})


KEY = "placeholder"
DROID_MODEL = {"model": "scripted", "id": "custom:scripted-0", "baseUrl": "$URL/v1", "apiKey": KEY, "provider": "generic-chat-completion-api"}
OPENCODE_PROVIDER = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "$URL/v1", "apiKey": KEY}, "models": {"scripted": {}}}
PI_PROVIDER = {"baseUrl": "$URL/v1", "api": "openai-completions", "apiKey": KEY, "models": [{"id": "scripted"}]}
CODEX_CONFIG = """model = "scripted"
model_provider = "local"
model_providers.local = { name = "local", base_url = "$URL/v1", wire_api = "responses" }
projects."$KB".trust_level = "trusted"
"""

CLIENTS = {
    "claude": Client(
        "@anthropic-ai/claude-code@2.1.358",
        "claude -p go --permission-mode acceptEdits --allowedTools Bash",
        writer("Write", "file_path"),
        shell("Bash"),
        {"ANTHROPIC_BASE_URL": "$URL", "ANTHROPIC_API_KEY": KEY, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"},
    ),
    "codex": Client(
        "@openai/codex@0.177.3",
        "codex exec --dangerously-bypass-hook-trust --sandbox danger-full-access go",
        patch,
        shell("exec_command", "cmd"),
        home_files={".codex/config.toml": CODEX_CONFIG},
    ),
    "copilot": Client(
        "@github/copilot@1.0.102",
        "copilot -p go --trust-folder --allow-all-tools",
        writer("create", "path", "file_text"),
        shell("bash", description="Run"),
        {"COPILOT_OFFLINE": "true", "COPILOT_AUTO_UPDATE": "false", "COPILOT_PROVIDER_BASE_URL": "$URL/v1", "COPILOT_MODEL": "scripted"},
    ),
    "droid": Client(
        "droid@0.215.0",
        "droid exec --auto high -m custom:scripted-0 go",
        writer("Create", "file_path"),
        shell("Execute", summary="Run", riskLevel="low", riskLevelReason="A test"),
        {"FACTORY_API_KEY": KEY},
        {".factory/settings.json": json.dumps({"customModels": [DROID_MODEL | {"displayName": "scripted"}]})},
    ),
    "gemini": Client(
        "@google/gemini-cli@0.72.0",
        "gemini --yolo -m gemini-2.5-flash -p go",
        writer("write_file", "file_path"),
        shell("run_shell_command"),
        {"GOOGLE_GEMINI_BASE_URL": "$URL", "GEMINI_API_KEY": KEY},
        {
            ".gemini/settings.json": json.dumps({"security": {"auth": {"selectedType": "gemini-api-key"}}}),
            ".gemini/trustedFolders.json": json.dumps({"$KB": "TRUST_FOLDER"}),
        },
    ),
    "opencode": Client(
        "opencode-ai@1.19.5",
        # By itself, `opencode run` exits when the session is idle. Its server lives on, as it does behind the terminal interface.
        "sh -c 'timeout 45 opencode serve --port 4096 & sleep 8; opencode run --attach http://127.0.0.1:4096 -m local/scripted go; sleep 8; kill $!'",
        writer("write", "filePath"),
        shell("bash", description="Run"),
        {
            "OPENCODE_CONFIG_CONTENT": json.dumps({"provider": {"local": OPENCODE_PROVIDER}}),
            "npm_config_fetch_retries": "0",
            **{f"OPENCODE_DISABLE_{name}": "1" for name in ["MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS"]},
        },
    ),
    "pi": Client(
        "@mariozechner/pi-coding-agent@0.73.1",
        "pi --provider local --model scripted -p go",
        writer("write", "path"),
        shell("bash"),
        {"PI_OFFLINE": "1"},
        {".pi/agent/models.json": json.dumps({"providers": {"local": PI_PROVIDER}})},
    ),
    "qwen": Client(
        "@qwen-code/qwen-code@0.24.4",
        "qwen --auth-type openai --yolo -p go",
        writer("write_file", "file_path"),
        shell("run_shell_command", is_background=False),
        {"OPENAI_BASE_URL": "$URL/v1", "OPENAI_API_KEY": KEY, "OPENAI_MODEL": "scripted"},
    ),
}
