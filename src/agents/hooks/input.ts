import { isObject, parseJson, type JsonObject } from '../../core/text/json';

/** An agent writes its payload at once. One that has sent nothing more for this long never will. */
const SILENCE_MS = 400;
/** A payload holds a call's whole output. Past this it is dropped. */
const MAX_BYTES = 32 * 1024 * 1024;

/** The JSON object on standard input, as soon as it is whole, whether or not the input is ever closed. */
export function readPayload(): Promise<JsonObject | undefined> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const timer = setTimeout(() => resolve(undefined), SILENCE_MS);
    const onData = (chunk: Buffer): void => {
      chunks.push(chunk);
      if ((size += chunk.length) > MAX_BYTES) return resolve(undefined);
      const payload = /\}\s*$/.test(chunk.toString('latin1', chunk.length - 8)) && parsed(chunks);
      if (payload) resolve(payload);
      else timer.refresh();
    };
    const onEnd = (): void => resolve(parsed(chunks));
    process.stdin.on('data', onData).on('end', onEnd).on('error', onEnd);
  });
}

function parsed(chunks: Buffer[]): JsonObject | undefined {
  // PowerShell puts a byte order mark in front, which counts as white space here.
  const value = parseJson(Buffer.concat(chunks).toString().trimStart());
  return isObject(value) ? value : undefined;
}
