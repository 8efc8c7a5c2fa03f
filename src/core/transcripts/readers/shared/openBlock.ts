// For text formats, where the output of a call is every line up to the next marker.

/** Above what a Session keeps of any one text, so that the log's own clipping still decides. */
const KEPT_AT_EACH_END = 8000;

/** Adds a line, keeping only the start and the end of a very long block. */
export function appendLine(block: string, line: string): string {
  const text = block ? `${block}\n${line}` : line;
  if (text.length < 4 * KEPT_AT_EACH_END) return text;
  const headEnd = text.lastIndexOf('\n', KEPT_AT_EACH_END);
  const tailStart = text.indexOf('\n', text.length - KEPT_AT_EACH_END);
  return text.slice(0, Math.max(0, headEnd)) + (tailStart < 0 ? '' : text.slice(tailStart));
}
