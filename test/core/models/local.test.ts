import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, truncateSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { downloadLocalModel, LOCAL_MODEL, localEmbedder } from '../../../src/core/models/local';
import { downloadFiles } from '../../../src/core/models/local/download';
import { MODEL_FILES } from '../../../src/core/models/local/files';
import { put, tempFolder } from '../../support/folders';

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true }).flatMap((entry) => (entry.isFile() ? entry.name : []));
const problem = (message) => ({ name: 'Problem', message });

describe('downloading the local model', () => {
  const CONTENT = 'weights';
  const sha256 = createHash('sha256').update(CONTENT).digest('hex');
  const FILES = ['a.json', 'onnx/b.onnx'].map((path) => ({ path, bytes: CONTENT.length, sha256 }));
  let server;

  async function hub(answer) {
    server = createServer(answer).listen(0, '127.0.0.1');
    await once(server, 'listening');
    return { HF_ENDPOINT: `http://127.0.0.1:${server.address().port}/` };
  }
  const faultySecondFile = (fault) =>
    hub(({ url }, response) => (url.endsWith('a.json') ? response.end(CONTENT) : fault(response)));

  afterEach(() => server?.close().closeAllConnections());

  it('fetches each file from HF_ENDPOINT, through redirects, and reports progress', async () => {
    const [folder, asked, progress] = [join(tempFolder(), 'new'), [], []];
    const env = await hub(({ url }, response) => {
      if (url === '/blob') return response.end(CONTENT);
      asked.push(url);
      response.writeHead(302, { location: '/blob' }).end();
    });
    await downloadFiles(FILES, folder, { env, onProgress: (...report) => progress.push(report) });
    assert.deepEqual(
      asked,
      FILES.map(({ path }) => `/${LOCAL_MODEL.name}/resolve/main/${path}`),
    );
    assert.deepEqual(filesIn(folder).sort(), ['a.json', 'b.onnx']);
    assert.equal(readFileSync(join(folder, 'onnx/b.onnx'), 'utf8'), CONTENT);
    assert.deepEqual(progress.at(-1), [14, 14]);
  });

  for (const [name, fault, message] of [
    ['a missing file', (response) => response.writeHead(404).end(), /answered 404 for onnx\/b\.onnx/],
    ['a wrong checksum', (response) => response.end('weighty'), /b\.onnx does not match its SHA-256/],
    ['an answer that goes on too long', (response) => response.write(CONTENT.repeat(9)), /does not match/],
    ['a cut connection', (response) => response.write('wei', () => response.destroy()), /connection was cut/],
  ]) {
    it(`names ${name} and leaves no file`, async () => {
      const folder = tempFolder();
      await assert.rejects(downloadFiles(FILES, folder, { env: await faultySecondFile(fault) }), problem(message));
      assert.deepEqual(filesIn(folder), []);
    });
  }

  it('leaves no file when cancelled', async () => {
    const [folder, stop] = [tempFolder(), new AbortController()];
    const env = await faultySecondFile((response) => response.write('wei'));
    const onProgress = (bytes) => bytes > CONTENT.length && stop.abort();
    await assert.rejects(downloadFiles(FILES, folder, { env, signal: stop.signal, onProgress }), problem(/cancelled/));
    assert.deepEqual(filesIn(folder), []);
  });

  it('keeps the files that were there when it fails', async () => {
    const folder = tempFolder();
    const path = put(folder, 'tokenizer.json', 'old');
    const env = await hub((_, response) => response.end('not the model'));
    await assert.rejects(downloadLocalModel(folder, { env }), problem(/tokenizer\.json does not match/));
    assert.equal(readFileSync(path, 'utf8'), 'old');
  });

  it('names a folder that cannot be made', async () => {
    const [env, file] = [await hub((_, response) => response.end()), put(tempFolder(), 'file', '')];
    await assert.rejects(downloadLocalModel(join(file, 'model'), { env }), problem(/not a folder/));
  });

  it('refuses an HF_ENDPOINT that is no address', async () => {
    const env = { HF_ENDPOINT: 'my mirror' };
    await assert.rejects(downloadLocalModel(tempFolder(), { env }), problem(/HF_ENDPOINT must be/));
  });
});

describe('a folder for the local model', () => {
  function zeroes() {
    const folder = tempFolder();
    for (const { path, bytes } of MODEL_FILES) truncateSync(put(folder, path, ''), bytes);
    return folder;
  }

  it('gives no embedder when it is missing, empty or a file', () => {
    for (const folder of [join(tempFolder(), 'none'), tempFolder(), put(tempFolder(), 'file', '')])
      assert.equal(localEmbedder(folder), undefined);
  });

  it('gives no embedder for a clone made without Git LFS', () => {
    const folder = zeroes();
    put(folder, 'onnx/model_quantized.onnx', 'oid sha256:afdb6f1a\nsize 22972370\n');
    assert.equal(localEmbedder(folder), undefined);
  });

  it('is not read until there is a text to embed, and is then named if damaged', async () => {
    const embedder = localEmbedder(zeroes());
    assert.deepEqual(await embedder.embed([]), []);
    await assert.rejects(embedder.embed(['a task']), problem(/could not be run.*Download it again/s));
  });
});
