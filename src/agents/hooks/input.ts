// `process.stdin` would take a tenth of Node's own start to set up, so the descriptor is read directly.
import { read } from 'node:fs';
import { isObject, parseJson, type JsonObject } from '../../core/text/json';
import { errorCode } from '../../core/text/problem';

/** An agent writes its payload at once. One that has sent nothing more for this long never will. */
const SILENCE_MS = 400;
/** A payload holds a call's whole output. Past this it is dropped. */
const MAX_BYTES = 32 * 1024 * 1024;
const CHUNK_BYTES = 64 * 1024;

/**
 * The JSON object on standard input, as soon as it is whole, whether or not the input is ever closed. `onSilence` is
 * called while a read is still blocked, and Node can't exit by itself then.
 */
export function readPayload(onSilence: () => void): Promise<JsonObject | undefined> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const timer = setTimeout(onSilence, SILENCE_MS);
    const finish = (payload: JsonObject | undefined): void => {
      clearTimeout(timer);
      resolve(payload);
    };
    const next = (): void =>
      read(0, Buffer.allocUnsafe(CHUNK_BYTES), 0, CHUNK_BYTES, null, (error, length, bytes) => {
        if (errorCode(error) === 'EAGAIN') return void setTimeout(next, 2);
        if (error || !length || (size += length) > MAX_BYTES) return finish(undefined);
        chunks.push(bytes.subarray(0, length));
        const mayBeWhole = bytes.toString('latin1', Math.max(0, length - 8), length).includes('}');
        // PowerShell puts a byte order mark in front, which counts as white space here.
        const payload = mayBeWhole && parseJson(Buffer.concat(chunks).toString().trimStart());
        if (payload) return finish(isObject(payload) ? payload : undefined);
        timer.refresh();
        next();
      });
    next();
  });
}
