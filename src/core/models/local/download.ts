import { createHash, randomUUID } from 'node:crypto';
import { mkdir, open, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { causeOf, describeError, errorCode, Problem } from '../../text/problem';
import { LOCAL_MODEL, type ModelFile } from './files';

export interface DownloadOptions {
  env: Record<string, string | undefined>;
  signal?: AbortSignal;
  onProgress?(bytes: number, total: number): void;
}

const HUB = 'https://huggingface.co';

/** No file gets its name until all have arrived and passed their checksums. */
export async function downloadFiles(files: ModelFile[], folder: string, options: DownloadOptions): Promise<void> {
  const hub = (options.env.HF_ENDPOINT || HUB).replace(/\/+$/, '');
  const { protocol, host, username, password } = URL.canParse(hub) ? new URL(hub) : ({} as Partial<URL>);
  if (!/^https?:$/.test(protocol ?? '') || username || password)
    throw new Problem(`HF_ENDPOINT must be an http or https address with no user or password, such as ${HUB}.`);

  const suffix = `.${randomUUID()}.tmp`;
  const total = files.reduce((sum, { bytes }) => sum + bytes, 0);
  let received = 0;
  try {
    for (const file of files) {
      // Mirrors often carry only the main branch. The checksums pin the content.
      const url = `${hub}/${LOCAL_MODEL.name}/resolve/main/${file.path}`;
      await save(url, file, join(folder, file.path + suffix), options.signal, (bytes) => {
        received += bytes;
        options.onProgress?.(received, total);
      });
    }
    options.signal?.throwIfAborted();
    for (const { path } of files) await rename(join(folder, path + suffix), join(folder, path));
  } catch (error) {
    await Promise.allSettled(files.map(({ path }) => rm(join(folder, path + suffix), { force: true })));
    if (options.signal?.aborted) throw new Problem('The download of the model was cancelled.');
    throw new Problem(`Could not download ${LOCAL_MODEL.name} from ${host}: ${faultOf(error)}.`);
  }
}

async function save(
  url: string,
  file: ModelFile,
  draft: string,
  signal: AbortSignal | undefined,
  onBytes: (bytes: number) => void,
): Promise<void> {
  await mkdir(dirname(draft), { recursive: true });
  const handle = await open(draft, 'wx');
  try {
    const response = await fetch(url, { signal });
    if (!response.ok || !response.body) {
      await response.body?.cancel();
      throw new Problem(`it answered ${response.status} for ${file.path}`);
    }
    const hash = createHash('sha256');
    let size = 0;
    for await (const chunk of response.body as AsyncIterable<Uint8Array>) {
      hash.update(chunk);
      size += chunk.length;
      if (size > file.bytes) break;
      await handle.appendFile(chunk);
      onBytes(chunk.length);
    }
    if (hash.digest('hex') !== file.sha256) throw new Problem(`${file.path} does not match its SHA-256 checksum`);
    await handle.sync();
  } finally {
    await handle.close();
  }
}

/** `fetch` says only "fetch failed" or "terminated", and keeps the reason in `cause`. */
function faultOf(error: unknown): string {
  const { cause } = error as Error;
  if (!cause) return describeError(error);
  if (['UND_ERR_SOCKET', 'ECONNRESET'].includes(errorCode(cause) ?? '')) return 'the connection was cut';
  return causeOf(cause) || (errorCode(cause) ?? causeOf(error));
}
