import { giveFeedback } from '../../core/project/curation/curate';
import { VERDICTS } from '../../core/tips/effectiveness';
import { printJson } from '../output';
import { here, oneOf } from '../store';

export async function run(given: string, outcome: string): Promise<void> {
  const { id, effectiveness, updated } = await giveFeedback(here(), given, oneOf('The outcome', VERDICTS, outcome));
  printJson({ id, effectiveness, updated });
}
