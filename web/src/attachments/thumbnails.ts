import type { Client } from "../api/client";
import type { Attachment } from "../api/types";
import { pictureUrl } from "../parts/images";

/** Twice the largest tile, for dense displays. */
const SIDE = 192;
/** A larger picture would hold up the streams on its way through the socket. */
const MAX_BYTES = 10_000_000;
const KEPT = 100;

const made = new Map<string, Promise<string | null>>();
/** One at a time, so that only one whole picture is ever in memory. */
let line: Promise<unknown> = Promise.resolve();

/** Whether `attachment` is shown as a picture. */
export function hasThumbnail({ mime, size }: Attachment): boolean {
  return size <= MAX_BYTES && pictureUrl({ mime, data: "" }) !== null;
}

/** A small square from the middle of the picture, or `null` if it cannot be had. */
export function thumbnail(client: Client, attachment: Attachment): Promise<string | null> {
  const { id } = attachment;
  const known = made.get(id);
  if (known) return known;
  const making = line.then(async () => {
    const { reply } = await client.call({ type: "attached_picture", attachment });
    const url = typeof reply === "object" && "picture" in reply ? pictureUrl(reply.picture) : null;
    // The runtime may only have been away.
    if (!url) made.delete(id);
    return url && shrink(url);
  });
  line = making;
  made.set(id, making);
  for (const old of [...made.keys()].slice(0, -KEPT)) made.delete(old);
  return making;
}

function shrink(url: string): Promise<string | null> {
  return new Promise((resolve) => {
    const picture = new Image();
    picture.onerror = () => resolve(null);
    picture.onload = () => {
      const canvas = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE });
      const { naturalWidth: width, naturalHeight: height } = picture;
      const side = Math.min(width, height);
      const [left, top] = [(width - side) / 2, (height - side) / 2];
      const context = canvas.getContext("2d");
      if (context) context.imageSmoothingQuality = "high";
      context?.drawImage(picture, left, top, side, side, 0, 0, SIDE, SIDE);
      resolve(canvas.toDataURL());
    };
    picture.src = url;
  });
}
