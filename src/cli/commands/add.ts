import { addTip, draftFromFailure } from '../../core/project/curation/addTip';
import { findFailure } from '../../core/project/sessions/sessions';
import { Problem } from '../../core/text/problem';
import { CATEGORIES, PRIORITIES } from '../../core/tips/tip';
import { print, shortPath } from '../output';
import { here, oneOf, tipText } from '../store';

interface Options {
  failure?: string;
  trigger?: string;
  step?: string[];
  avoid?: string;
  category?: string;
  priority?: string;
  domain?: string;
  tag?: string[];
}

export async function run(text: string | undefined, options: Options): Promise<void> {
  const project = here();
  const failure = options.failure === undefined ? undefined : findFailure(project, options.failure);
  const start = failure && draftFromFailure(failure);
  const content = text ?? start?.content;
  if (content === undefined) throw new Problem('Give the text of the tip, or --failure to start from a failure.');
  const draft = {
    ...start,
    content,
    trigger: options.trigger ?? start?.trigger,
    steps: options.step,
    negative_example: options.avoid,
    category: options.category ? oneOf('--category', CATEGORIES, options.category) : start?.category,
    priority: options.priority && oneOf('--priority', PRIORITIES, options.priority),
    domain: options.domain ?? start?.domain,
    tags: options.tag ?? start?.tags,
  };
  const { tip, path } = await addTip(project, draft, failure && [failure.evidence]);
  print(tipText(tip), `Saved to ${shortPath(path)}`);
}
