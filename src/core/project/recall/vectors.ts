// Tips' embeddings: one file for each model, one byte for each dimension, keyed by the hash of the text.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Embedder } from '../../models/embedder';
import { embeddedText } from '../../recall/fusion';
import { writeCache } from '../../system/files';
import { uniqueBy } from '../../text/collections';
import { hashOf } from '../../text/hash';
import type { Listed } from '../store/catalog';
import type { Project } from '../project';

/** A record is its key in hex, a 32-bit scale, and the vector. The file opens with the number of dimensions. */
const KEY_BYTES = 16;
const HEAD_BYTES = 4;
const RECORD_HEAD = KEY_BYTES + 4;
/** A cancelled or failed run keeps what it had done by the last batch. */
const BATCH = 200;

export class Vectors {
  private bytes: Buffer = Buffer.alloc(0);
  private dimensions = 0;
  private offsets = new Map<string, number>();
  private readonly path: string;

  constructor(
    project: Project,
    readonly embedder: Embedder,
  ) {
    this.path = join(project.state, 'cache', `vectors-1-${hashOf(embedder.id)}`);
    if (existsSync(this.path)) this.take(readFileSync(this.path));
  }

  get size(): number {
    return this.offsets.size;
  }

  missing(tips: Listed[]): Listed[] {
    return tips.filter(({ summary }) => !this.offsets.has(summary.meaning));
  }

  /** For each tip; NaN where it has no vector, or one of another length. */
  cosines(query: Float32Array, tips: Listed[]): Float32Array {
    const values = new Int8Array(this.bytes.buffer, this.bytes.byteOffset, this.bytes.length);
    const cosines = new Float32Array(tips.length).fill(NaN);
    for (let i = 0; query.length === this.dimensions && i < tips.length; i++) {
      const offset = this.offsets.get((tips[i] as Listed).summary.meaning);
      if (offset === undefined) continue;
      let sum = 0;
      for (let d = 0, at = offset + RECORD_HEAD; d < query.length; d++)
        sum += (query[d] as number) * (values[at + d] as number);
      cosines[i] = sum * this.bytes.readFloatLE(offset + KEY_BYTES);
    }
    return cosines;
  }

  vectorOf({ summary }: Listed): Float32Array | undefined {
    const offset = this.offsets.get(summary.meaning);
    if (offset === undefined) return undefined;
    const scale = this.bytes.readFloatLE(offset + KEY_BYTES);
    const vector = new Float32Array(
      new Int8Array(this.bytes.buffer, this.bytes.byteOffset + offset + RECORD_HEAD, this.dimensions),
    );
    for (let d = 0; d < vector.length; d++) vector[d]! *= scale;
    return vector;
  }

  /** Embeds the tips that have no vector yet, and appends them. */
  async update(
    tips: Listed[],
    { signal, onProgress }: { signal?: AbortSignal; onProgress?: (done: number, total: number) => void } = {},
  ): Promise<void> {
    const wanted = uniqueBy(this.missing(tips), ({ summary }) => summary.meaning);
    for (let start = 0; start < wanted.length; start += BATCH) {
      onProgress?.(start, wanted.length);
      const batch = wanted.slice(start, start + BATCH);
      const vectors = await this.embedder.embed(
        batch.map(({ tip }) => embeddedText(tip)),
        signal,
      );
      const records = Buffer.concat(
        batch.map(({ summary }, i) => recordOf(summary.meaning, vectors[i] ?? new Float32Array())),
      );
      const dimensions = vectors[0]?.length ?? 0;
      if (dimensions === this.dimensions && existsSync(this.path)) {
        appendFileSync(this.path, records);
        this.take(Buffer.concat([this.bytes, records]));
      } else {
        this.replace(dimensions, [records]);
      }
    }
  }

  /** Drops the vectors of all texts but these. */
  keepOnly(tips: Listed[]): void {
    const offsets = new Set(tips.flatMap(({ summary }) => this.offsets.get(summary.meaning) ?? []));
    this.replace(
      this.dimensions,
      [...offsets].map((offset) => this.bytes.subarray(offset, offset + RECORD_HEAD + this.dimensions)),
    );
  }

  private replace(dimensions: number, records: Buffer[]): void {
    const bytes = Buffer.concat([Buffer.alloc(HEAD_BYTES), ...records]);
    bytes.writeUInt32LE(dimensions);
    writeCache(this.path, bytes);
    this.take(bytes);
  }

  /** A file that ends in half a record is read as empty, and so is written afresh. */
  private take(bytes: Buffer): void {
    const dimensions = bytes.length < HEAD_BYTES ? 0 : bytes.readUInt32LE();
    const step = RECORD_HEAD + dimensions;
    const whole = dimensions > 0 && (bytes.length - HEAD_BYTES) % step === 0;
    [this.bytes, this.dimensions, this.offsets] = [bytes, whole ? dimensions : 0, new Map<string, number>()];
    for (let at = HEAD_BYTES; whole && at < bytes.length; at += step)
      this.offsets.set(bytes.toString('latin1', at, at + KEY_BYTES), at);
  }
}

function recordOf(key: string, vector: Float32Array): Buffer {
  const record = Buffer.alloc(RECORD_HEAD + vector.length);
  const scale = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0) / 127 || 1;
  record.write(key, 'latin1');
  record.writeFloatLE(scale, KEY_BYTES);
  vector.forEach((value, d) => record.writeInt8(Math.round(value / scale), RECORD_HEAD + d));
  return record;
}

export function cosineOf(a: Float32Array | undefined, b: Float32Array | undefined): number {
  if (!a || !b || a.length !== b.length) return NaN;
  let sum = 0;
  for (let d = 0; d < a.length; d++) sum += (a[d] as number) * (b[d] as number);
  return sum;
}
