import assert from 'node:assert/strict';
import { reconcile } from '../../../../src/core/project/teams/reconcile';
import { teamTip } from '../../../../src/core/project/teams/teamTip';
import { tipFromFields } from '../../../../src/core/tips/fields';

const OPPOSITES = [
  ['Never run the integration tests in parallel.', 'Run the integration tests in parallel to save time on CI.'],
  [
    'Run the integration tests serially, because they share a database.',
    'Run the integration tests in parallel with `-n auto`.',
  ],
  ['Enable the build cache.', 'Disable the build cache, since it serves stale artifacts.'],
  ['Turn on source maps in production builds.', 'Turn off source maps in production builds.'],
  ['Commit the lock file with every dependency change.', 'The lock file must not be committed.'],
  ['Install dependencies with pnpm, not npm.', 'Install dependencies with npm.'],
  ['Run `make clean` before every build.', 'Never run `make clean`; it wipes the shared cache.'],
  ['Skip the linter on generated code.', 'Always run the linter on generated code so that style stays uniform.'],
  ['`dbmate status` has no `--timing` flag.', 'Run `dbmate status --timing` to see slow migrations.'],
  [
    'Squash commits when merging a pull request.',
    'When merging a pull request, do not squash commits: we need the history.',
  ],
  ['Prefer rebase over merge for feature branches.', 'Use merge for feature branches.'],
  ['Build the image with the cache.', 'Build the image without the cache.'],
  ['Mocking the database is forbidden in service tests.', 'Mock the database in service tests to keep them fast.'],
  ['Include the vendor folder in the release archive.', 'Exclude the vendor folder from the release archive.'],
  ['Bump the version by hand.', 'Bump the version automatically with changesets.'],
  [
    'There is no need to restart the dev server after a schema change.',
    'Restart the dev server after a schema change, or you will see old types.',
  ],
  [
    'Use `git pull --rebase` to update your branch.',
    'Do not use `git pull --rebase` here, as it rewrites shared commits.',
  ],
  ['Always pin Docker base images to a digest.', 'Pinning Docker base images to a digest is unnecessary.'],
  ['Retry failed uploads three times.', 'Failed uploads should never be retried.'],
  ['Avoid default exports in shared packages.', 'Use default exports in shared packages, for lazy loading.'],
  ['Keep strict mode on.', 'Switch strict mode off.'],
  [
    'You must regenerate the client after editing the schema.',
    "Don't bother regenerating the client after editing the schema; the build does it.",
  ],
  ['Vendor Go dependencies so that builds work offline.', 'Go dependencies should not be vendored.'],
  ['Run migrations inside a transaction.', 'Run migrations outside a transaction.'],
  ['Use uv instead of pip for installing packages.', 'Install packages with pip.'],
  ['Delete the `.next` folder when hot reload gets stuck.', 'Never delete the `.next` folder.'],
  ['Disable telemetry in CI.', 'In CI, keep telemetry enabled.'],
  ['Use `--legacy-peer-deps` when installing.', 'Never pass `--legacy-peer-deps`: it hides real conflicts.'],
  ['Store timestamps in UTC.', 'Store timestamps in local time, not UTC.'],
  ['Run `cargo test` with `--release`.', '`cargo test` must not run with `--release`.'],
];
const COMPATIBLE = [
  ['Do not edit generated files.', 'Edit the schema and regenerate the generated files.'],
  ['Never commit secrets.', 'Run gitleaks before you commit secrets.'],
  ['Never run `make db` in production.', 'Run `make db` before the tests.'],
  ['Never run alembic before pytest.', 'Run pytest before alembic.'],
  ['Never push without running the tests.', 'Push after running the tests.'],
  ["Don't use `sleep` in tests.", 'Replace `sleep` in tests with polling.'],
  ['Do not commit .env.', 'Commit .env.example with every new setting.'],
  ['Install dependencies with pnpm, not npm.', 'Publish with npm.'],
  ['Use pnpm, not npm.', 'Use pnpm to install dependencies.'],
  ["Don't skip the linter on generated code.", 'Always run the linter on generated code.'],
  ["Don't forget to restart the dev server.", 'Restart the dev server after a schema change.'],
  ['Run the tests with `npm test`.', 'Run the tests with `pnpm test`.'],
  ['Never run `git push --force`.', 'Run `git push` after each commit.'],
  ['Never use tabs in YAML.', 'Use tabs in Makefiles.'],
  ['Run the unit tests in parallel.', 'Run the integration tests serially.'],
  ['Avoid global state in tests.', 'Global state in tests is the cause of most flakes.'],
  ['Never edit the changelog by hand.', 'Edit the changelog with `changie new`.'],
  ['Stop the dev server before upgrading.', 'Run the dev server with `--poll`.'],
  ['Never log access tokens.', 'Log request ids with every error.'],
  ['Do not use `any` in public types.', 'Use `unknown` in public types.'],
  ['Avoid network calls in unit tests.', 'Mock network calls in unit tests.'],
  ['Use tabs in Go files, not spaces.', 'Use spaces in Python files.'],
  ['Never deploy on Fridays.', 'Deploy with `make deploy`.'],
  ['Disable the cache in tests.', 'Enable the cache in production.'],
  ['Skip the e2e tests locally.', 'Run the e2e tests in CI.'],
  ['Do not run `terraform apply` before `terraform plan`.', 'Run `terraform apply` after `terraform plan`.'],
  ['Use `rg` instead of `grep`.', 'Use `rg` for searching the code.'],
  ['Do not commit build output.', 'Commit the build script.'],
  ['Never rebase shared branches.', 'Rebase your own branch before opening a pull request.'],
  ['Run the seed script without arguments.', 'Run the seed script after migrating.'],
  ['Update snapshots manually.', 'Update snapshots after a design change.'],
  ['Never store passwords in plain text.', 'Store passwords hashed with argon2.'],
  ['Avoid `print` for debugging.', 'Remove `print` debugging before committing.'],
  ['Prefer composition over inheritance.', 'Use inheritance for error classes.'],
  ["Don't disable strict mode.", 'Keep strict mode on.'],
  ['Stop the containers before pruning volumes.', 'Start the containers with `make up`.'],
];

function statusesOf(...tips) {
  const copies = tips.map((fields, i) => ({ tip: teamTip(tipFromFields({ id: `t${i}`, ...fields }, assert.fail)) }));
  return reconcile(copies)
    .map(({ tip }) => tip.status)
    .join();
}
const merged = (pair) => statusesOf(...pair.map((content) => ({ content })));

describe('tips in different words', () => {
  it('are both held where one forbids what the other advises', () =>
    assert.deepEqual(
      OPPOSITES.filter((pair) => merged(pair) !== 'held,held'),
      [],
    ));

  it('stay in use where they only share a subject', () =>
    assert.deepEqual(
      COMPATIBLE.filter((pair) => merged(pair).includes('held')),
      [],
    ));

  it('stay in use where their triggers are of different situations', () =>
    assert.equal(
      statusesOf(
        { content: 'Enable the build cache.', trigger: 'Working on a laptop' },
        { content: 'Disable the build cache.', trigger: 'Cutting a release' },
      ),
      'active,active',
    ));
});
