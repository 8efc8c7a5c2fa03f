/** A 32-bit name for a text, for the hook, which has no time to load `node:crypto`. Nothing durable is keyed by it. */
export function checksumOf(text: string): string {
  let sum = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) sum = Math.imul(sum ^ text.charCodeAt(i), 0x01000193);
  return (sum >>> 0).toString(36);
}

/** A file name for an id that came from outside. */
export function fileNameFor(id: string): string {
  return `${id.replace(/[^\w-]/g, '').slice(0, 80)}-${checksumOf(id)}`;
}
