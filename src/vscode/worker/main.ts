// All reading, learning and ranking happens in this thread, so the extension host never waits for it.
import { parentPort } from 'node:worker_threads';
import { describeError, isExpected } from '../../core/text/problem';
import { methods } from './methods';
import type { Job, Reply, Request } from './protocol';

const running = new Map<number, AbortController>();
const send = (reply: Reply): void => parentPort?.postMessage(reply);

async function run(id: number, name: string, args: unknown[]): Promise<void> {
  const controller = new AbortController();
  const job: Job<unknown> = { signal: controller.signal, emit: (event) => send({ id, event }) };
  running.set(id, controller);
  try {
    const method = (methods as Record<string, (...args: never[]) => unknown>)[name];
    send({ id, result: await method?.apply(job, args as never[]) });
  } catch (error) {
    const stack = isExpected(error) ? undefined : (error as Error).stack;
    send({ id, error: { message: describeError(error), stack, cancelled: controller.signal.aborted } });
  } finally {
    running.delete(id);
  }
}

parentPort?.on('message', (request: Request) => {
  if ('cancel' in request) running.get(request.id)?.abort();
  else void run(request.id, request.method, request.args);
});
