// Written by yantrik connect, which replaces or deletes this file. Keep no changes in it.
import { spawn } from "node:child_process";

const COMMAND = "HOOK_COMMAND";
const TIMEOUT_MILLISECONDS = 3000;
const TOOLS = /^(bash|shell|write|edit|multiedit|patch|apply_patch)$/;

// Returns what the hook has to tell the agent. No failure may reach OpenCode.
function runHook(payload) {
  return new Promise((resolve) => {
    const options = { stdio: ["pipe", "pipe", "ignore"], timeout: TIMEOUT_MILLISECONDS };
    const hook = spawn("/bin/sh", ["-c", COMMAND], options);
    let context = "";
    hook.stdout.setEncoding("utf8").on("data", (part) => (context += part));
    hook.on("error", () => resolve("")).on("close", () => resolve(context.trim()));
    hook.stdin.on("error", () => {}).end(JSON.stringify(payload));
  }).catch(() => "");
}

// What both of OpenCode's plugin APIs need. `describe` gives a session's folder and parent.
function reporter(defaultFolder, describe) {
  const sessions = new Map();

  function session(id) {
    if (!sessions.has(id)) {
      const known = (info) => ({ cwd: info?.directory ?? defaultFolder, child: !!info?.parentID });
      sessions.set(id, describe(id).then(known, () => known()));
    }
    return sessions.get(id);
  }

  async function send(id, event, fields) {
    const { cwd, child } = await session(id);
    // A subagent's prompts and messages are between agents, but its commands and edits count.
    if (child && event !== "PostToolUse") return "";
    return runHook({ hook_event_name: event, session_id: id, cwd, ...fields });
  }

  const sendLast = async (id, event) =>
    send(id, event, { last_assistant_message: (await session(id)).said });

  return {
    briefing: async (id) => ((await session(id)).briefing ??= send(id, "SessionStart")),
    prompt: (id, prompt) => send(id, "UserPromptSubmit", { prompt }),
    async tool(id, tool_use_id, tool_name, tool_input, tool_response) {
      if (!TOOLS.test(tool_name)) return "";
      return send(id, "PostToolUse", { tool_use_id, tool_name, tool_input, tool_response });
    },
    // Events come for the sessions of other folders too.
    async said(id, text) {
      if (sessions.has(id) && text?.trim()) (await session(id)).said = text;
    },
    async stop(id) {
      if (sessions.has(id)) await sendLast(id, "Stop");
    },
    async compact(id) {
      await sendLast(id, "PreCompact");
      (await session(id)).briefing = undefined; // the next request gets a fresh one
    },
    async end() {
      await Promise.all([...sessions.keys()].map((id) => send(id, "SessionEnd", { reason: "exit" })));
    },
  };
}

// OpenCode 1.
async function server({ client, directory }) {
  const report = reporter(directory, async (id) => (await client.session.get({ path: { id } })).data);
  return {
    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      const briefing = sessionID && (await report.briefing(sessionID));
      if (briefing) system.push(briefing);
    },
    async "chat.message"({ sessionID }, { message, parts }) {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      const text = typed.length && (await report.prompt(sessionID, typed));
      if (!text) return;
      const id = `${typed.at(-1).id}y`; // parts are ordered by id
      parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },
    async "tool.execute.after"({ sessionID, callID, tool, args }, result) {
      const response = { ...result?.metadata, output: result?.output };
      const context = await report.tool(sessionID, callID, tool, args, response);
      if (context) result.output += `\n\n${context}`;
    },
    "experimental.text.complete": ({ sessionID }, { text }) => report.said(sessionID, text),
    "experimental.session.compacting": ({ sessionID }) => report.compact(sessionID),
    async event({ event }) {
      if (event.type === "session.idle") await report.stop(event.properties.sessionID);
    },
    dispose: report.end,
  };
}

// OpenCode 2.
async function setup(ctx) {
  if (!ctx.session?.hook) return undefined;
  const report = reporter(ctx.location.directory, async (sessionID) => {
    const { location, parentID } = await ctx.session.get({ sessionID });
    return { directory: location?.directory, parentID };
  });
  await ctx.session.hook("context", async ({ sessionID, system }) => {
    const text = await report.briefing(sessionID);
    if (text) system.push({ type: "text", text });
  });
  await ctx.session.hook("prompt", async ({ sessionID, prompt }) => {
    const text = await report.prompt(sessionID, prompt.text);
    if (text) await ctx.session.synthetic({ sessionID, text, resume: false }).catch(() => {});
  });
  await ctx.session.hook("compaction", ({ sessionID }) => report.compact(sessionID));
  await ctx.tool.hook("execute.after", async (event) => {
    if (event.status !== "completed") return;
    const { output, metadata, content = [] } = event.result;
    const response = { ...metadata, ...(typeof output === "object" ? output : { output }) };
    const text = await report.tool(event.sessionID, event.id, event.tool, event.input, response);
    if (!text) return;
    const parts = typeof content === "string" ? [{ type: "text", text: content }] : content;
    event.result = { ...event.result, content: [...parts, { type: "text", text }] };
  });

  const listening = new AbortController();
  async function listen() {
    for await (const { type, data } of ctx.event.subscribe({ signal: listening.signal })) {
      if (type === "session.text.ended") await report.said(data.sessionID, data.text);
      if (type === "session.execution.succeeded") await report.stop(data.sessionID);
    }
  }
  listen().catch(() => {});
  return () => {
    listening.abort();
    return report.end();
  };
}

export default { id: "yantrik", server, setup };
