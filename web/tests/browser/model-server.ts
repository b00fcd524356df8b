import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

/** An OpenAI-compatible server with `models`, which replies with the name of the one in use. */
export async function modelServer(models: string[], key?: string) {
  const server = { url: "", keys: [] as (string | undefined)[], ready: Promise.resolve() };
  const http = createServer((request, response) => {
    let body = "";
    request.on("data", (piece) => (body += String(piece)));
    request.on("end", () => {
      server.keys.push(request.headers.authorization?.replace("Bearer ", ""));
      const refused = key !== undefined && server.keys.at(-1) !== key;
      const content = body && `I am ${(JSON.parse(body) as { model: string }).model}`;
      const choices = [{ message: { role: "assistant", content }, finish_reason: "stop" }];
      const answer = refused ? { error: "Incorrect key" } : body ? { choices } : { data: models };
      response.writeHead(refused ? 401 : 200, { "content-type": "application/json" });
      void server.ready.then(() => response.end(JSON.stringify(answer)));
    });
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => http.close().closeAllConnections());
  server.url = `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
  return server;
}
