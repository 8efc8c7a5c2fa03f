// A history with a mistake that can be seen coming: it always follows a look at the migrations.
import { put } from './folders';
import { edits, passes, story, uses, wrongFlag } from './story';

export const reads = (path) => uses('Read', { file_path: `/home/dev/shop/${path}` });
const filler = (n) =>
  Array.from({ length: n }, (_, i) => (i % 2 ? reads('web/app.tsx') : edits('/home/dev/shop/web/app.tsx')));

export const migrationDay = (last = wrongFlag()) =>
  story(...filler(14), passes('make db'), reads('db/001.sql'), passes('make seed'), ...last);
export const webDay = () => story(...filler(16), passes('npm test'));

let files = 0;
export function importDays(box, days) {
  box.tips('import', ...days.map((text) => put(box.home, `days/${++files}.jsonl`, text)));
}

export const mixedDays = (count) => Array.from({ length: count }, (_, i) => (i % 2 ? webDay() : migrationDay()));
