import { Worker } from 'node:worker_threads';
import * as vscode from 'vscode';
import { Problem } from '../../core/text/problem';
import type { methods } from './methods';
import type { Job, Reply, Request } from './protocol';

type Methods = typeof methods;
type EventOf<M extends keyof Methods> = ThisParameterType<Methods[M]> extends Job<infer Event> ? Event : never;
type Result<M extends keyof Methods> = Promise<Awaited<ReturnType<Methods[M]>>>;

interface Waiting {
  resolve(result: unknown): void;
  reject(error: Error): void;
  onEvent?(event: unknown): void;
}

/** The core, running in a worker thread. A worker that dies is started again by the next call. */
export class Core implements vscode.Disposable {
  private worker?: Worker;
  private readonly waiting = new Map<number, Waiting>();
  private lastId = 0;

  constructor(private readonly script: string) {}

  call<M extends keyof Methods>(method: M, ...args: Parameters<Methods[M]>): Result<M> {
    return this.run(method, args, {});
  }

  /** A call that reports as it goes, and can be cancelled. */
  async run<M extends keyof Methods>(
    method: M,
    args: Parameters<Methods[M]>,
    { token, onEvent }: { token?: vscode.CancellationToken; onEvent?: (event: EventOf<M>) => void },
  ): Result<M> {
    const id = ++this.lastId;
    const worker = (this.worker ??= this.start());
    const send = (request: Request): void => worker.postMessage(request);
    const result = new Promise((resolve, reject) => this.waiting.set(id, { resolve, reject, onEvent }));
    send({ id, method, args });
    const cancellation = token?.onCancellationRequested(() => send({ id, cancel: true }));
    try {
      return (await result) as Awaited<ReturnType<Methods[M]>>;
    } finally {
      cancellation?.dispose();
      this.waiting.delete(id);
    }
  }

  dispose(): void {
    void this.worker?.terminate();
  }

  private start(): Worker {
    return new Worker(this.script)
      .on('message', (reply: Reply) => {
        const waiting = this.waiting.get(reply.id);
        if ('event' in reply) waiting?.onEvent?.(reply.event);
        else if ('result' in reply) waiting?.resolve(reply.result);
        else if (reply.error.cancelled) waiting?.reject(new vscode.CancellationError());
        else
          waiting?.reject(
            reply.error.stack ? Object.assign(new Error(), reply.error) : new Problem(reply.error.message),
          );
      })
      .on('error', (error) => {
        this.worker = undefined;
        for (const waiting of this.waiting.values()) waiting.reject(error);
      });
  }
}
