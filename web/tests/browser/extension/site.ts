import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

/** A web site on loopback. Its port makes it a site of its own. */
export class Site {
  /** Each request: its method, its path and its body. */
  readonly requests: string[] = [];
  #pages = new Map<string, { body: string; status: number; headers: Record<string, string> }>();
  #server = createServer((request, response) => {
    let body = "";
    request.on("data", (piece) => (body += String(piece)));
    request.on("end", () => {
      const path = request.url ?? "";
      this.requests.push(`${request.method ?? ""} ${path} ${body}`.trim());
      const page = this.#pages.get(path.split("?")[0] ?? "");
      response.writeHead(page?.status ?? 404, page?.headers).end(page?.body ?? "Nothing here");
    });
  });

  static async start(): Promise<Site> {
    const site = new Site();
    await once(site.#server.listen(0, "127.0.0.1"), "listening");
    return site;
  }

  get name(): string {
    return `127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  /** Serves a page with this body, and returns its address. */
  page(path: string, body: string): string {
    return this.file(path, `<!doctype html><title>Page ${path}</title><body>${body}`, "text/html");
  }

  file(path: string, body: string, type: string): string {
    return this.#serve(path, body, 200, { "content-type": `${type}; charset=utf-8` });
  }

  redirect(path: string, location: string): string {
    return this.#serve(path, "", 302, { location });
  }

  /** The requests that begin with `start`. */
  heard(start: string): string[] {
    return this.requests.filter((request) => request.startsWith(start));
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  #serve(path: string, body: string, status: number, headers: Record<string, string>): string {
    this.#pages.set(path, { body, status, headers });
    return `http://${this.name}${path}`;
  }
}
