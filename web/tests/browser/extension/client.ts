import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { createInterface } from "node:readline";
import type { Runtime } from "../runtime";

export interface Result {
  text: string;
  isError: boolean;
  image?: Buffer;
}

interface Response {
  id: number;
  result: { isError?: boolean; content?: { text?: string; data?: string }[] };
}

/** An outside MCP client of `sidekicks mcp browser`. */
export class Client {
  #process: ChildProcessWithoutNullStreams;
  #waiting = new Map<number, (response: Response) => void>();
  #lastId = 0;
  #ready: Promise<unknown>;

  constructor(runtime: Runtime) {
    this.#process = runtime.start("mcp", "browser");
    createInterface({ input: this.#process.stdout }).on("line", (line) => {
      const response = JSON.parse(line) as Response;
      this.#waiting.get(response.id)?.(response);
    });
    const clientInfo = { name: "test", version: "1" };
    this.#ready = this.#request("initialize", {
      protocolVersion: "2025-06-18",
      capabilities: {},
      clientInfo,
    }).then(() => this.#send({ method: "notifications/initialized" }));
  }

  async call(name: string, input: object = {}): Promise<Result> {
    await this.#ready;
    const { result } = await this.#request("tools/call", { name, arguments: input });
    const [words, picture] = result.content ?? [];
    const image = picture?.data === undefined ? undefined : Buffer.from(picture.data, "base64");
    return { text: words?.text ?? "", isError: result.isError ?? false, image };
  }

  /** The text of a call that must work. */
  async ok(name: string, input?: object): Promise<string> {
    const { text, isError } = await this.call(name, input);
    if (isError) throw new Error(`${name} failed: ${text}`);
    return text;
  }

  /** The text of a call that must not. */
  async fails(name: string, input?: object): Promise<string> {
    const { text, isError } = await this.call(name, input);
    if (!isError) throw new Error(`${name} worked: ${text}`);
    return text;
  }

  /** Gives up on the latest call. */
  cancel(): void {
    this.#send({ method: "notifications/cancelled", params: { requestId: this.#lastId } });
  }

  close(): void {
    this.#process.kill();
  }

  #request(method: string, params: object): Promise<Response> {
    const id = ++this.#lastId;
    this.#send({ id, method, params });
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }

  #send(message: object): void {
    this.#process.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }
}
