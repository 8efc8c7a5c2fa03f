// A transcript of our own, for an agent whose transcripts hold no results.
import { join } from 'node:path';
import { appendToJournal } from '../../system/journal';
import { fileNameFor } from '../../text/checksum';
import { RECORDING_VERSION, type Recorded } from '../../transcripts/readers/hookRecording';

export const recordingsFolder = (state: string): string => join(state, 'recordings');

export const recordingPath = (state: string, session: string): string =>
  join(recordingsFolder(state), `${fileNameFor(session)}.jsonl`);

export function record(state: string, recorded: Recorded): void {
  appendToJournal(recordingPath(state, recorded.hookSession), RECORDING_VERSION, [recorded]);
}
