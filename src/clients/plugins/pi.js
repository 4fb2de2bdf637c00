/**
 * The parts of pi's `ExtensionAPI` that we use.
 * @typedef {{sessionManager: {getSessionId(): string}, ui: {notify(text: string, kind: string): void}}} Context
 * @param {{on(name: string, handler: (event: any, context: Context) => unknown): void, sendMessage(message: object, options: object): void}} pi
 */
export default function kbcheck(pi) {
  const run = hooksFor("pi", process.cwd());
  let briefing = "";
  let isBlocked = false;
  /** @param {Context} context */
  const session = (context) => context.sessionManager.getSessionId();

  pi.on("session_start", (_event, context) => {
    briefing = run("SessionStart", session(context)).context;
  });
  pi.on("before_agent_start", ({ systemPrompt }, context) => {
    isBlocked = false;
    run("UserPromptSubmit", session(context));
    return { systemPrompt: `${systemPrompt}\n\n${briefing}`.trimEnd() };
  });
  pi.on("tool_call", ({ toolName, input }, context) => {
    const { refusal } = run("PreToolUse", session(context), { tool_name: toolName, tool_input: input });
    return refusal ? { block: true, reason: refusal } : undefined;
  });
  pi.on("tool_result", ({ toolName, input, content, isError }, context) => {
    const fields = { tool_name: toolName, tool_input: input, tool_response: isError ? { error: true } : {} };
    const text = run("PostToolUse", session(context), fields).context;
    return text ? { content: [...content, { type: "text", text }] } : undefined;
  });
  // A follow-up that is queued before the run ends keeps it going, also under `pi -p`.
  pi.on("message_end", ({ message }, context) => {
    if (message.role !== "assistant" || message.stopReason !== "stop") return;
    const { refusal, notice } = run("Stop", session(context), { stop_hook_active: isBlocked });
    isBlocked = refusal !== "";
    if (refusal) pi.sendMessage({ customType: "kbcheck", content: refusal, display: true }, { deliverAs: "followUp" });
    if (notice) context.ui.notify(notice, "warning");
  });
}
