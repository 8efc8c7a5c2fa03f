import { watch, type FSWatcher } from 'node:fs';
import { basename, join } from 'node:path';

/** File events are only hints, and some are never sent. Whoever watches also looks for itself this often. */
export const RESCAN_MS = 30_000;

/** Watches each folder by itself: a recursive watch on Linux opens every file below it. */
export class FolderWatch {
  private readonly watchers = new Map<string, FSWatcher>();

  constructor(private readonly onEvent: (path: string) => void) {}

  has(folder: string): boolean {
    return this.watchers.has(folder);
  }

  /** Watches these folders and no others. Says whether any of them is newly watched. */
  only(folders: string[]): boolean {
    const wanted = new Set(folders);
    for (const folder of this.watchers.keys()) if (!wanted.has(folder)) this.forget(folder);
    const before = this.watchers.size;
    for (const folder of wanted) if (!this.has(folder)) this.open(folder);
    return this.watchers.size > before;
  }

  private open(folder: string): void {
    try {
      const watcher = watch(folder, (_, name) => {
        // An event under the folder's own name can mean that it was removed, and then no more will come.
        const itself = !name || name === basename(folder);
        if (itself) this.forget(folder);
        this.onEvent(itself ? folder : join(folder, name));
      });
      this.watchers.set(
        folder,
        watcher.on('error', () => this.forget(folder)),
      );
    } catch {
      // It does not exist, or the system has no watches left. The timer covers it.
    }
  }

  private forget(folder: string): void {
    this.watchers.get(folder)?.close();
    this.watchers.delete(folder);
  }
}
