/**
 * See https://opencode.ai/docs/plugins/ for what the client passes to each of these.
 * @type {(context: {client: any, directory: string}) => Promise<Record<string, (input: any, output: any) => Promise<void>>>}
 */
export const kbcheck = async ({ client, directory }) => {
  const run = hooksFor("opencode", directory);
  /** @type {Map<string, string>} What the agent of each session is told of the rules. */
  const briefings = new Map();
  /** @type {Map<string, string>} The session that started each subagent's. */
  const parents = new Map();
  /** @type {Set<string>} The sessions whose current prompt is our block. */
  const blocked = new Set();
  /** @type {Set<string>} */
  const interrupted = new Set();
  /** @param {string} session */
  const owner = (session) => parents.get(session) ?? session;

  /** @param {string} session */
  async function stop(session) {
    const { refusal, notice } = run("Stop", session, { stop_hook_active: blocked.delete(session) });
    if (refusal) {
      blocked.add(session);
      await client.session.promptAsync({ path: { id: session }, body: { parts: [{ type: "text", text: refusal }] } });
    } else if (notice) {
      await client.tui.showToast({ body: { message: notice, variant: "warning" } });
    }
  }

  return {
    "chat.message": async ({ sessionID }) => {
      if (parents.has(sessionID) || blocked.has(sessionID)) return;
      if (!briefings.has(sessionID)) briefings.set(sessionID, run("SessionStart", sessionID).context);
      interrupted.delete(sessionID);
      run("UserPromptSubmit", sessionID);
    },
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const briefing = briefings.get(owner(sessionID ?? ""));
      if (briefing) system.push(briefing);
    },
    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      const { refusal } = run("PreToolUse", owner(sessionID), { tool_name: tool, tool_input: args });
      if (refusal) throw new Error(refusal);
    },
    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      const { context } = run("PostToolUse", owner(sessionID), { tool_name: tool, tool_input: args });
      if (context) result.output += `\n\n${context}`;
    },
    event: async ({ event }) => {
      if (event.type === "session.created" && event.properties.info.parentID) {
        parents.set(event.properties.info.id, owner(event.properties.info.parentID));
      } else if (event.type === "session.error" && event.properties.sessionID) {
        interrupted.add(event.properties.sessionID);
        blocked.delete(event.properties.sessionID);
      } else if (event.type === "session.idle") {
        const session = event.properties.sessionID;
        if (!parents.has(session) && !interrupted.has(session)) await stop(session).catch(() => {});
      }
    },
  };
};
