import { hashOf } from '../../text/hash';
import { causeOf, errorCode, isExpected, Problem } from '../../text/problem';
import { redact } from '../../text/redact';
import { joinEvents } from '../../transcripts/joinEvents';
import { nameOfInput, type Input } from '../../transcripts/source';
import { digest, digestLines, progressPath, type LineRange } from './digest';
import { addWorked, emptyHistory, fileStamp, type History, type Transcript } from '../sessions/history';
import { type Project } from '../project';
import { real } from '../repository';
import { saveTrail } from '../sessions/trails';

export interface InputOptions {
  /** A person named these inputs. Otherwise this is the background, which writes only to `local/`. */
  asked: boolean;
  dryRun?: boolean;
  /** Learn from this part of each input only. */
  lines?: (input: Input) => LineRange | Promise<LineRange>;
  signal?: AbortSignal;
  onProgress?: (done: number, total: number, name: string) => void;
}

export interface Unreadable {
  name: string;
  cause: string;
}

export interface ReadInput {
  input: Input;
  name: string;
  transcript: Transcript;
}

/** Digests each input that has changed since the history saw it. A file that can't be read is named, with the cause. */
export async function readInputs(
  project: Project,
  inputs: Input[],
  before: History,
  options: InputOptions,
): Promise<{ news: History; inputsRead: ReadInput[]; unreadable: Unreadable[] }> {
  const { asked, dryRun, lines, signal, onProgress } = options;
  const news = emptyHistory();
  const inputsRead: ReadInput[] = [];
  const unreadable: Unreadable[] = [];
  const joined = await joinEvents(inputs, (folder) => real(folder) in before.transcripts);
  for (const [done, given] of joined.entries()) {
    signal?.throwIfAborted();
    const name = nameOfInput(given);
    onProgress?.(done, joined.length, name);
    const input = typeof given === 'string' ? real(given) : given;
    const key = typeof input === 'string' ? input : `text:${hashOf(input.text)}/${redact(input.name)}`;
    let stamp = '';
    try {
      const file = typeof input === 'string' ? fileStamp(input) : { stamp: key, modified: new Date().toISOString() };
      ({ stamp } = file);
      const known = before.transcripts[key];
      if (known?.stamp === stamp && !lines) inputsRead.push({ input, name, transcript: known });
      else if (asked || before.refused[key]?.stamp !== stamp) {
        const progressFile = typeof input === 'string' && !dryRun ? progressPath(project, input) : undefined;
        const how = {
          undated: file.modified,
          signal,
          progressFile,
          keepTrail: dryRun ? undefined : saveTrail.bind(null, project),
        };
        const { worked, ...found } = lines
          ? await digestLines(input, await lines(input), how)
          : await digest(input, how);
        addWorked(news, worked);
        inputsRead.push({ input, name, transcript: (news.transcripts[key] = { ...found, ...file }) });
      }
    } catch (error) {
      const isOurs = (error as NodeJS.ErrnoException).path?.startsWith(project.home);
      if (signal?.aborted || isOurs || !isExpected(error)) throw error;
      if (error instanceof Problem && !lines) news.refused[key] = { stamp, cause: error.message };
      // The background can be told of a file that is gone by the time it looks.
      if (asked || errorCode(error) !== 'ENOENT') unreadable.push({ name, cause: causeOf(error) });
    }
  }
  return { news, inputsRead, unreadable };
}
