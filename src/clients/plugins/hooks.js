// Written by `kbcheck init`, which replaces this file. It runs kbcheck's hooks, and fails open.
import { spawnSync } from "node:child_process";
import path from "node:path";

/** @type {Record<string, string[]>} The commands for each event. */
const HOOKS = {};

/**
 * @typedef {object} Answer
 * @property {string} context Text for the model.
 * @property {string} refusal Why the agent may not stop, or the call may not run.
 * @property {string} notice Text for the user.
 */

/**
 * The project's own copy comes first, and in a worktree then that of the main checkout.
 * @param {string} project
 */
function searchPath(project) {
  const git = spawnSync("git", ["rev-parse", "--path-format=absolute", "--git-common-dir"], {
    cwd: project,
    encoding: "utf8",
  });
  const folders = git.status === 0 ? [project, path.dirname(git.stdout.trim())] : [project];
  const own = folders.map((folder) => path.join(folder, "node_modules", ".bin"));
  return [...own, process.env.PATH].join(path.delimiter);
}

/**
 * @param {string} client
 * @param {string} project
 * @returns {(event: string, session: string, fields?: object) => Answer}
 */
function hooksFor(client, project) {
  const env = { ...process.env, PATH: searchPath(project) };
  return (event, session, fields = {}) => {
    const payload = { client, hook_event_name: event, session_id: session, cwd: project, ...fields };
    const options = { cwd: project, env, input: JSON.stringify(payload), shell: true, timeout: 30_000 };
    const answers = (HOOKS[event] ?? []).flatMap((command) => {
      try {
        return [JSON.parse(spawnSync(command, options).stdout.toString())];
      } catch {
        return [];
      }
    });
    /** @param {(answer: any) => string | undefined} part */
    const joined = (part) => answers.map(part).filter(Boolean).join("\n");
    return {
      context: joined((answer) => answer.hookSpecificOutput?.additionalContext),
      refusal: joined((answer) => answer.reason ?? answer.hookSpecificOutput?.permissionDecisionReason),
      notice: joined((answer) => answer.systemMessage),
    };
  };
}
