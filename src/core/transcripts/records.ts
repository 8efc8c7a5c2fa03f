import { isObject, parseJson, type JsonObject } from '../text/json';
import { decoder } from './source';

const MAX_JOINED_RECORDS = 16;

/** The records on one line of JSON lines. `json` is the part of it that is worth parsing. */
export function recordsOn(line: Buffer, json = decoder.decode(line)): JsonObject[] {
  const record = parseJson(json);
  return (record === undefined ? salvage(line) : [record]).filter(isObject);
}

/** For a line that a shortcut cut in the wrong place, or in which two writers left no line break between records. */
function salvage(line: Buffer): unknown[] {
  const text = decoder.decode(line);
  const whole = parseJson(text);
  return whole === undefined ? text.split(/(?<=\})(?=\{")/, MAX_JOINED_RECORDS).map(parseJson) : [whole];
}
