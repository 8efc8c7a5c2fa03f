/** A fault in the user's input or set-up. Its message names the cause and is shown as it is, with no stack. */
export class Problem extends Error {
  override readonly name: string = 'Problem';
}

const SYSTEM_CAUSES: Record<string, string> = {
  ENOENT: 'no such file or folder',
  ENOTDIR: 'a part of the path is not a folder',
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EISDIR: 'it is a folder',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file is over the size that this system allows',
  EROFS: 'the file system is read-only',
};

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Whether the error lies in the input or the machine, and not in this program. */
export function isExpected(error: unknown): boolean {
  // By name, since each bundle has its own copy of the class.
  return !(error instanceof Error) || error.name === 'Problem' || 'syscall' in error;
}

/** The cause of any error in plain words, without the path that a system error carries. */
export function causeOf(error: unknown): string {
  return SYSTEM_CAUSES[errorCode(error) ?? ''] ?? (error instanceof Error ? error.message : String(error));
}

/** The whole message for an error that ends an action. */
export function describeError(error: unknown): string {
  const path = (error as NodeJS.ErrnoException | undefined)?.path;
  return path ? `${path}: ${causeOf(error)}` : causeOf(error);
}
