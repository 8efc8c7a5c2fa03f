/** What a method of the worker has as `this`. */
export interface Job<Event = never> {
  signal: AbortSignal;
  emit(event: Event): void;
}

export type Request = { id: number; method: string; args: unknown[] } | { id: number; cancel: true };

export type Reply =
  | { id: number; event: unknown }
  | { id: number; result: unknown }
  /** Only an error that is a fault of ours has a stack. */
  | { id: number; error: { message: string; stack?: string; cancelled: boolean } };

export interface Progress {
  done: number;
  total: number;
  name: string;
}

/** A job's cancellation and progress, as the core takes them. */
export function progressOf(job: Job<Progress>): {
  signal: AbortSignal;
  onProgress: (done: number, total: number, name?: string) => void;
} {
  return { signal: job.signal, onProgress: (done, total, name = '') => job.emit({ done, total, name }) };
}
