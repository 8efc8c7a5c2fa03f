import js from '@eslint/js';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** Top to bottom. A folder imports only from the rows below its own. */
const LAYERS = [
  ['vscode', 'cli'],
  ['agents'],
  ['project'],
  ['notes'],
  ['learning'],
  ['recall', 'foresight'],
  ['evidence'],
  ['transcripts', 'tips', 'models'],
  ['system'],
  ['text'],
];

const layerRules = LAYERS.flatMap((row, depth) =>
  row.map((folder) => {
    const above = LAYERS.slice(0, depth + 1)
      .flat()
      .filter((other) => other !== folder);
    return {
      files: [`src/${folder}/**`, `src/core/${folder}/**`],
      rules: {
        'no-restricted-imports': [
          'error',
          {
            paths: folder === 'vscode' ? [] : [{ name: 'vscode', message: 'Only src/vscode talks to the editor.' }],
            patterns: [{ regex: `^(\\.\\./)+(${above.join('|')})/`, message: 'Imports run down only.' }],
          },
        ],
      },
    };
  }),
);

export default tseslint.config(
  { ignores: ['dist', '.vscode-test', 'test/fixtures'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['src/**'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  {
    files: ['src/core/**'],
    rules: {
      'no-console': 'error',
      'no-restricted-properties': [
        'error',
        ...['exit', 'stdout', 'stderr'].map((property) => ({
          object: 'process',
          property,
          message: 'The core never prints or exits.',
        })),
      ],
    },
  },
  { files: ['test/**', 'bench/**'], languageOptions: { globals: globals.mocha } },
  ...layerRules,
);
