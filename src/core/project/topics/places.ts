import { join } from 'node:path';
import type { Project } from '../project';

export const localNotes = ({ local }: Project): string => join(local, 'notes');
export const sharedNotes = ({ store }: Project): string => join(store, 'notes');

/** In a folder of their own, since the editor reloads its tips when anything directly in `state` changes. */
export const topicState = ({ state }: Project, name: string): string => join(state, 'topics', name);
