// Importing transcripts, against a script that only reads them and parses each line.
import { appendFileSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { put, tempFolder } from '../test/support/folders';
import { CLI, sandbox } from '../test/support/project';
import { story, wrongFlag } from '../test/support/story';
import { ms, once, peakMemory, race, ratio, row } from './measure';

const MB = 1024 * 1024;
const PARSE_ONLY = `for (const file of process.argv.slice(1)) for (const line of fs.readFileSync(file, 'utf8').split('\\n')) try { JSON.parse(line) } catch {}`;

function fresh(...args) {
  const box = sandbox();
  return [[CLI, ...args], { cwd: box.root, env: box.env }];
}

/** One session of about this size, made of real ones with new call ids each time round. */
function longTranscript(files, megabytes) {
  const path = put(tempFolder(), 'long.jsonl', '');
  const claude = files
    .filter((file) => readFileSync(file, 'latin1').includes('"tool_use_id"'))
    .filter((_, i) => i % 8 === 0);
  for (let i = 0; statSync(path).size < megabytes * MB; i++) {
    appendFileSync(
      path,
      `${readFileSync(claude[i % claude.length], 'utf8')
        .replaceAll('"toolu_', `"toolu_${i}`)
        .trimEnd()}\n`,
    );
  }
  return path;
}

export function benchReading(files) {
  const all = race(5, {
    parse: () => once(['-e', PARSE_ONLY, ...files]),
    ours: () => once(...fresh('import', ...files)),
  });
  row(
    `import ${files.length} transcripts, against parsing them`,
    ratio(all.ours, all.parse),
    `${ms(all.ours)} against ${ms(all.parse)}`,
  );

  const [small, large] = [longTranscript(files, 60), longTranscript(files, 600)];
  const sizes = race(3, { small: () => once(...fresh('import', small)), large: () => once(...fresh('import', large)) });
  row(
    `import ${ratio(statSync(large).size, statSync(small).size)} the input`,
    ratio(sizes.large, sizes.small),
    `${ms(sizes.large)} against ${ms(sizes.small)}`,
  );
  const [args, options] = fresh('import', large);
  row('peak memory for a 600 MB transcript', `${peakMemory(args, options)} MB`);

  const tiny = put(tempFolder(), 'tiny.jsonl', story(...wrongFlag()));
  const append = (path) => () => {
    appendFileSync(path, story(...wrongFlag()));
    return once([CLI, 'import', path], options);
  };
  const appends = race(5, { large: append(large), tiny: append(tiny) });
  row(
    'an append to 600 MB, against one to 1 KB',
    ratio(appends.large, appends.tiny),
    `${ms(appends.large)} against ${ms(appends.tiny)}`,
  );

  const box = sandbox();
  for (const [i, file] of files.entries()) box.put(join('transcripts', `${i}.jsonl`), readFileSync(file));
  box.tips('scan');
  const inBox =
    (...command) =>
    () =>
      once([CLI, ...command], { cwd: box.root, env: box.env });
  const longest = files.toSorted((a, b) => statSync(b).size - statSync(a).size)[0];
  const warm = race(7, {
    node: () => once(['-e', '0']),
    scan: inBox('scan'),
    sessions: inBox('sessions'),
    analyze: inBox('analyze', longest),
    parse: () => once(['-e', PARSE_ONLY, longest]),
  });
  row('a rescan with nothing new, against `node -e 0`', ratio(warm.scan, warm.node), ms(warm.scan));
  row('list those sessions, against `node -e 0`', ratio(warm.sessions, warm.node), ms(warm.sessions));
  row(
    `analyze ${Math.round(statSync(longest).size / MB)} MB, against parsing it`,
    ratio(warm.analyze, warm.parse),
    ms(warm.analyze),
  );
}
