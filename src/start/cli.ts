#!/usr/bin/env node
import { homeOf } from '../core/system/home';
import { runBundle } from './load';

runBundle('cli-main', homeOf(process.cwd(), process.env), process.argv[2] ?? '');
