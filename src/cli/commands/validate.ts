import { describeValidations, validate } from '../../core/project/effect/validate';
import { oneLine } from '../../core/text/phrases';
import { printJson, printLines, withProgress } from '../output';
import { here, modelsFor } from '../store';

export async function run(ids: string[], options: { json?: boolean; model?: boolean }): Promise<void> {
  const project = here();
  const results = await withProgress((onProgress) =>
    validate(project, ids, modelsFor(project, options), { onProgress }),
  );
  if (results.some(({ checks }) => checks.some(({ result }) => result === 'fail'))) process.exitCode = 1;
  if (options.json) return printJson(results);
  printLines([
    ...results
      .filter(({ checks }) => checks.length)
      .flatMap(({ id, content, checks }) => [
        `${id}  ${oneLine(content, 90)}`,
        ...checks.map(({ name, result, detail }) => `  ${result.padEnd(8)}${name}: ${detail}`),
      ]),
    describeValidations(results),
  ]);
}
