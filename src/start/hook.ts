import { runBundle } from './load';

const [home = '', , event = ''] = process.argv.slice(2);
runBundle('hook-main', home, event);
