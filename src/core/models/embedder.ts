/** Cosines are not comparable between models, so each says what its own mean. */
export interface Calibration {
  /** The usual cosine between a task and a tip that have nothing to do with each other. */
  unrelated: number;
  /** From here on, a tip is about a task of one sentence even if they share no word. */
  related: number;
  /** From here on, two tips say the same. */
  duplicate: number;
}

export interface Embedder {
  /** Names the model exactly. Vectors are kept under it, and never compared with another's. */
  id: string;
  calibration: Calibration;
  /** One vector of unit length for each text, in order. Throws a Problem that names the cause. */
  embed(texts: string[], signal?: AbortSignal): Promise<Float32Array[]>;
}
