// `npm start`: learns from the sample in a throwaway folder, and shows what comes of it.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const { name, version, bin } = JSON.parse(readFileSync('package.json', 'utf8'));
const cwd = mkdtempSync(join(tmpdir(), 'tips-demo-'));
const env = { TIPS_DIR: join(cwd, '.tips'), TIPS_HOME: join(cwd, 'state') };

function tips(command, shown, argument = shown) {
  console.log(`\n$ tips ${command} ${shown.includes(' ') ? `"${shown}"` : shown}`);
  execFileSync(process.execPath, [resolve(bin.tips), command, argument], { cwd, env, stdio: 'inherit' });
}

try {
  tips('extract', 'media/sample-session.jsonl', resolve('media/sample-session.jsonl'));
  tips('inject', 'check the migrations with dbmate, then run make test');
} finally {
  rmSync(cwd, { recursive: true, force: true });
}
console.log(`
Install the extension:  code --install-extension ${name}-${version}.vsix
Install the command:    npm install --global .`);
