// Builds the extension, its worker and the CLI into dist/. With --watch it keeps them up to date.
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build, context } from 'esbuild';

const ENTRIES = {
  extension: 'src/extension.ts',
  worker: 'src/vscode/worker/main.ts',
  cli: 'src/cli/main.ts',
};

/** Large libraries get files of their own. The bundles share them, and a command that needs none parses none. */
const VENDORED = {
  yaml: 'yaml',
  unbash: 'unbash',
  'gpt-tokenizer/encoding/o200k_base': 'o200k',
};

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

const useVendored = {
  name: 'use-vendored',
  setup(bundler) {
    bundler.onResolve({ filter: /^[a-z@]/ }, ({ path }) =>
      path in VENDORED ? { path: `./vendor/${VENDORED[path]}.js`, external: true } : undefined,
    );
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
const vendored = await build({
  ...common,
  entryPoints: Object.entries(VENDORED).map(([name, out]) => ({ in: name, out })),
  outdir: 'dist/vendor',
});
const ours = {
  ...common,
  entryPoints: ENTRIES,
  outdir: 'dist',
  external: ['vscode'],
  plugins: [useVendored],
  sourcemap: process.argv.includes('--watch'),
};
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', notices([vendored, await build(ours)]));
chmodSync('dist/cli.js', 0o755);
if (process.argv.includes('--watch')) await (await context(ours)).watch();
