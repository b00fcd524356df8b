/** Calls `done` once the next frame has been drawn, and returns the way to call that off. */
export function afterPaint(done: () => void): () => void {
  // A frame's callbacks run before it is drawn, and a message posted there arrives after.
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    port1.close();
    done();
  };
  const frame = requestAnimationFrame(() => port2.postMessage(null));
  return () => {
    cancelAnimationFrame(frame);
    port1.close();
  };
}
