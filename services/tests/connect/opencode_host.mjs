// Plays one session against the plugin as OpenCode 1 or 2 would, and prints what the model gets.
const [file, version, directory, prompt] = process.argv.slice(2);
const plugin = (await import(file)).default;
const sessionID = "ses_1";
const error = "KeyError: 'opencode'";
const info = (id) => ({ directory, location: { directory }, parentID: id === "child" && sessionID });
const edit = { filePath: "app.py", content: "print(1)\n" };
const subagents = "The subagent always deploys the ledger with canary releases";
const system = [];
let afterPrompt, afterCommand;

if (version === "1") {
  const client = { session: { get: async ({ path }) => ({ data: info(path.id) }) } };
  const hooks = await plugin.server({ client, directory });
  const parts = [{ id: "prt_1", type: "text", text: prompt }];
  await hooks["chat.message"]({ sessionID }, { message: { id: "msg_1" }, parts });
  const handed = { message: { id: "msg_2" }, parts: [{ type: "text", text: subagents }] };
  await hooks["chat.message"]({ sessionID: "child" }, handed);
  await hooks["experimental.chat.system.transform"]({ sessionID }, { system });
  const after = hooks["tool.execute.after"];
  await after({ sessionID, callID: "a", tool: "write", args: edit }, { output: "Wrote" });
  const result = { output: error, metadata: { exit: 2 } };
  await after({ sessionID, callID: "b", tool: "bash", args: { command: "make" } }, result);
  await hooks["experimental.text.complete"]({ sessionID }, { text: "All done" });
  await hooks.event({ event: { type: "session.idle", properties: { sessionID } } });
  await hooks["experimental.session.compacting"]({ sessionID });
  await hooks.dispose();
  [afterPrompt, afterCommand] = [parts.slice(1), result.output];
} else {
  const hooks = {};
  const hook = async (name, run) => (hooks[name] = run);
  let begin, finish;
  const begun = new Promise((resolve) => (begin = resolve));
  const finished = new Promise((resolve) => (finish = resolve));
  async function* subscribe() {
    await begun;
    yield { type: "session.text.ended", data: { sessionID, text: "All done" } };
    yield { type: "session.execution.succeeded", data: { sessionID } };
    yield { type: "session.execution.succeeded", data: { sessionID: "elsewhere" } };
    finish();
  }
  const get = async (input) => info(input.sessionID);
  const session = { hook, get, synthetic: async ({ text }) => (afterPrompt = text) };
  const ctx = { location: { directory }, session, tool: { hook }, event: { subscribe } };
  const cleanUp = await plugin.setup(ctx);
  await hooks.prompt({ sessionID, prompt: { text: prompt } });
  await hooks.prompt({ sessionID: "child", prompt: { text: subagents } });
  await hooks.context({ sessionID, system });
  const call = { sessionID, status: "completed" };
  await hooks["execute.after"]({ ...call, id: "a", tool: "write", input: edit, result: {} });
  const result = { output: { output: error, exit: 2 }, content: [{ type: "text", text: error }] };
  const ran = { ...call, id: "b", tool: "shell", input: { command: "make" }, result };
  await hooks["execute.after"](ran);
  begin();
  await finished;
  await hooks.compaction({ sessionID });
  await cleanUp();
  afterCommand = ran.result.content;
}
console.log(JSON.stringify([system, afterPrompt, afterCommand].map((one) => JSON.stringify(one))));
