// npm runs this after it has installed the dependencies, and before it packs.
import { execSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

const { npm_config_global: isGlobal, npm_config_global_prefix: prefix, _PACOTE_NO_PREPARE_: gitUrl } = process.env;

// For `npm install -g GIT-URL`, npm clones the repository and runs `npm install` there, with `-g` still in force.
// That installs no build tools, and puts a link to the clone, soon deleted, where the package is to be unpacked.
if (gitUrl && isGlobal === 'true') {
  execSync('npm ci --global=false --location=project --include=dev --ignore-scripts --no-audit', { stdio: 'inherit' });
  const { name } = JSON.parse(readFileSync('package.json', 'utf8'));
  const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
  if (existsSync(installed) && lstatSync(installed).isSymbolicLink() && realpathSync(installed) === realpathSync('.')) {
    unlinkSync(installed);
    mkdirSync(installed);
  }
}

await import('../esbuild.mjs');
