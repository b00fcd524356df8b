import type { Client } from "../api/client";
import type { Problem, SourceReply, SourceRequest } from "../api/types";

type Kind = SourceReply["type"];
export type SourceReplied<K extends Kind> = Extract<SourceReply, { type: K }>;

/** Sends `request`, whose reply is of the kind `expected`. */
export async function askSources<K extends Kind>(
  client: Client,
  request: SourceRequest,
  expected: K,
): Promise<{ reply: SourceReplied<K>; problem?: never } | { reply?: never; problem: Problem }> {
  const { reply, problem } = await client.call({ type: "sources", request });
  if (problem) return { problem };
  if (reply === "done" || !("sources" in reply) || reply.sources.type !== expected) {
    return { problem: { code: "bad_request", params: {}, details: "" } };
  }
  return { reply: reply.sources as SourceReplied<K> };
}
