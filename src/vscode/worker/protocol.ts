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
