// Which model this is, and the files that make it.
import { statSync } from 'node:fs';
import { join } from 'node:path';

export const LOCAL_MODEL: { name: string; megabytes: number; licence: string } = {
  name: 'Xenova/all-MiniLM-L6-v2',
  megabytes: 24,
  licence: 'Apache-2.0',
};

export interface ModelFile {
  /** The same in the repository and in the folder, so that a clone of the one serves as the other. */
  path: string;
  bytes: number;
  sha256: string;
}

export const TOKENIZER: ModelFile = {
  path: 'tokenizer.json',
  bytes: 711_661,
  sha256: 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0',
};

export const WEIGHTS: ModelFile = {
  path: 'onnx/model_quantized.onnx',
  bytes: 22_972_370,
  sha256: 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
};

export const MODEL_FILES = [TOKENIZER, WEIGHTS];

/** The sizes tell the model from a Git LFS pointer, a cut copy, and another model with the same file names. */
export function holdsModel(folder: string): boolean {
  try {
    const size = ({ path }: ModelFile): number => statSync(join(folder, path), { throwIfNoEntry: false })?.size ?? 0;
    // Git on Windows may lengthen the tokenizer's line endings.
    return size(WEIGHTS) === WEIGHTS.bytes && size(TOKENIZER) >= TOKENIZER.bytes;
  } catch {
    return false;
  }
}
