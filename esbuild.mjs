// Builds the extension, its worker and the CLI into dist/. With --watch it keeps them up to date.
import { chmodSync, copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build, context } from 'esbuild';

const COMMANDS = 'src/cli/commands';
/** Node reads a whole file before it runs any of it, so the commands that scripts call often get a small bundle each. */
const QUICK = ['query', 'inject', 'list', 'feedback', 'check', 'import'];

const ENTRIES = {
  extension: 'src/extension.ts',
  worker: 'src/vscode/worker/main.ts',
  cli: 'src/start/cli.ts',
  'cli-main': 'src/cli/main.ts',
  hook: 'src/start/hook.ts',
  'hook-main': 'src/agents/hooks/main.ts',
  'hook-task': 'src/core/project/delivery/chooseForTask.ts',
  chores: 'src/agents/hooks/chores.ts',
  ...Object.fromEntries(QUICK.map((name) => [`cli-${name}`, `${COMMANDS}/${name}.ts`])),
  'cli-others': 'other-commands',
};

/** Large libraries get files of their own. The bundles share them, and a command that needs none parses none. */
const VENDORED = {
  yaml: 'yaml',
  openai: 'openai',
  '@observablehq/plot': 'plot',
  'linkedom/worker': 'dom',
  'neo4j-driver': 'neo4j',
  'gpt-tokenizer/encoding/o200k_base': 'o200k',
  '@huggingface/tokenizers': 'tokenizers',
  'onnxruntime-web': 'onnxruntime',
};

/** ONNX Runtime looks for these beside its own file. */
const ONNX_FILES = ['ort-wasm-simd-threaded.mjs', 'ort-wasm-simd-threaded.wasm'];

const common = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  mainFields: ['module', 'main'],
  define: { 'import.meta.url': '__filename' },
  minify: true,
  metafile: true,
  logLevel: 'warning',
  // `import()` would start Node's ES module loader, which costs more than most commands do.
  supported: { 'dynamic-import': false },
};

const useOtherBundles = {
  name: 'use-other-bundles',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\.\/commands\/\w+$/ }, ({ path }) => {
      const name = path.split('/').at(-1);
      return QUICK.includes(name) ? { path: `./cli-${name}.js`, external: true } : { path: name, namespace: 'command' };
    });
    bundler.onLoad({ filter: /./, namespace: 'command' }, ({ path }) => ({
      contents: `export const { run } = require('./cli-others.js').${path}();`,
    }));
    bundler.onResolve({ filter: /^\.\/cli-others\.js$/ }, ({ path }) => ({ path, external: true }));
    bundler.onResolve({ filter: /other-commands$/ }, () => ({ path: 'all', namespace: 'others' }));
    bundler.onLoad({ filter: /./, namespace: 'others' }, () => ({
      resolveDir: COMMANDS,
      contents: readdirSync(COMMANDS)
        .map((file) => file.replace('.ts', ''))
        .filter((name) => !QUICK.includes(name))
        .map((name) => `exports.${name} = () => require('./${name}');`)
        .join('\n'),
    }));
    bundler.onResolve({ filter: /^\.\/chooseForTask$/ }, ({ kind }) =>
      kind === 'dynamic-import' ? { path: './hook-task.js', external: true } : undefined,
    );
    bundler.onResolve({ filter: /^[a-z@]/ }, ({ path }) =>
      path in VENDORED ? { path: `./vendor/${VENDORED[path]}.js`, external: true } : undefined,
    );
  },
};

/** Works out the word list now, and puts the result in place of the code that makes it. */
const inlineWordList = {
  name: 'inline-word-list',
  setup(bundler) {
    bundler.onLoad({ filter: /wordsByFrequency\.ts$/ }, async ({ path }) => {
      const { outputFiles } = await build({ ...common, entryPoints: [path], format: 'esm', write: false });
      const made = await import(
        `data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString('base64')}`
      );
      return { contents: `export const WORDS_BY_FREQUENCY = ${JSON.stringify(made.WORDS_BY_FREQUENCY)};` };
    });
  },
};

/** Each import of `vscode` would look the extension up by its path and copy the whole API, which slows activation. */
const importVsCodeOnce = {
  name: 'import-vscode-once',
  setup(bundler) {
    bundler.onResolve({ filter: /^vscode$/ }, ({ path, namespace }) =>
      namespace === 'api' ? { path, external: true } : { path, namespace: 'api' },
    );
    bundler.onLoad({ filter: /./, namespace: 'api' }, () => ({ contents: "export * from 'vscode';" }));
  },
};

/** The licence of every package whose code ends up in dist/. */
function notices(results) {
  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  return [...folders]
    .sort()
    .map((folder) => {
      const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
      const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
      return `${name} ${version} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, 'utf8') : ''}`;
    })
    .join(`\n${'-'.repeat(80)}\n`);
}

rmSync('dist', { recursive: true, force: true });
const vendored = await Promise.all(
  Object.entries(VENDORED).map(([name, out]) =>
    build({
      ...common,
      entryPoints: [name],
      outfile: `dist/vendor/${out}.js`,
      // It loads its WebAssembly through an ES module, which Node 20 cannot `require`.
      ...(name === 'onnxruntime-web' && { supported: { 'dynamic-import': true } }),
    }),
  ),
);
for (const file of ONNX_FILES) copyFileSync(`node_modules/onnxruntime-web/dist/${file}`, `dist/vendor/${file}`);
const ours = {
  ...common,
  entryPoints: ENTRIES,
  outdir: 'dist',
  plugins: [importVsCodeOnce, useOtherBundles, inlineWordList],
  sourcemap: process.argv.includes('--watch'),
};
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', notices([...vendored, await build(ours)]));
chmodSync('dist/cli.js', 0o755);
// Node would otherwise parse the extension's whole manifest, to learn that these files are CommonJS.
writeFileSync('dist/package.json', '{}');
// esbuild leaves other characters in patterns as they are. One is enough to have a whole file decoded into two bytes each.
for (const name of Object.keys(ENTRIES)) {
  const escape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  writeFileSync(`dist/${name}.js`, readFileSync(`dist/${name}.js`, 'utf8').replace(/[^\0-\x7f]/g, escape));
}
if (process.argv.includes('--watch')) await (await context(ours)).watch();
