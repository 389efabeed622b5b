import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** A chat completion's body, as OpenAI's API gives it. */
export const completion = (content, choice = {}) => ({
  body: {
    choices: [{ finish_reason: "stop", message: { role: "assistant", content }, ...choice }],
    usage: { prompt_tokens: 10, completion_tokens: 2 },
  },
});

/** An OpenAI-compatible endpoint on loopback. `answer(prompt, request)` gives `{status, body, type}`. */
export async function startChat(answer) {
  const calls = [];
  const server = createServer(async (request, response) => {
    const call = request.method === "POST" ? await json(request) : undefined;
    if (call) calls.push(call);
    const given = call ? await answer(call.messages.at(-1).content, call) : { status: 404 };
    const { status = 200, body = {}, type = "application/json" } = given;
    response.writeHead(status, { "content-type": type, "retry-after-ms": "1" });
    response.end(typeof body === "string" ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  function close() {
    server.closeAllConnections();
    server.close();
  }
  return { url: `http://127.0.0.1:${server.address().port}/v1`, calls, close };
}
