// node read.mjs arrow-js|flechette FILE...
// Prints one JSON array: for each file, its values in the plain form of check.py, or an error's text.
import { readFileSync } from 'node:fs';
import * as flechette from '@uwdata/flechette';
import * as arrow from 'apache-arrow';
import { decompress as zstd } from 'fzstd';
import lz4 from 'lz4js';

const { CompressionType, IntervalUnit, Type } = arrow;
const MILLIS_PER_UNIT = [1e3, 1, 1e-3, 1e-6];

// Neither library brings its codecs. The copy aligns what they give.
for (const [type, decompress] of [[CompressionType.LZ4_FRAME, lz4.decompress], [CompressionType.ZSTD, zstd]]) {
  const codec = { decode: (/** @type {Uint8Array} */ bytes) => decompress(bytes).slice() };
  arrow.compressionRegistry.set(type, codec);
  flechette.setCompressionCodec(type, codec);
}

/** @typedef {{typeId: number, unit: number}} ColumnType */

/** @type {Record<string, (bytes: Uint8Array) => {type: ColumnType} & Iterable<any>>} */
const READERS = {
  'arrow-js': (bytes) => arrow.tableFromIPC(bytes).getChildAt(0),
  flechette: (bytes) => flechette.tableFromIPC(bytes, { useBigInt: true, useDecimalInt: true }).getChildAt(0),
};

/** @param {any} value @returns {unknown} */
function plain(value) {
  if (value === null) return null;
  if (typeof value !== 'object') return String(typeof value === 'boolean' ? Number(value) : value);
  return Array.from(Symbol.iterator in value ? value : Object.entries(value), plain);
}

/** arrow-js gives a decimal as 32-bit words. @param {Uint32Array} words @returns {bigint} */
function fromWords(words) {
  return BigInt.asIntN(32 * words.length, words.reduceRight((sum, word) => (sum << 32n) + BigInt(word), 0n));
}

/** @param {any} value @param {ColumnType} type @returns {unknown} */
function inCommonUnits(value, type) {
  if (value === null) return null;
  if (type.typeId === Type.Decimal) return typeof value === 'object' ? fromWords(value) : value;
  if (type.typeId === Type.Time || type.typeId === Type.Duration) {
    return Math.round(Number(value) * MILLIS_PER_UNIT[type.unit]);
  }
  if (type.typeId !== Type.Interval) return value;
  if (type.unit === IntervalUnit.YEAR_MONTH) return [typeof value === 'number' ? value : 12 * value[0] + value[1], 0, 0];
  return type.unit === IntervalUnit.DAY_TIME ? [0, value[0], value[1] * 1e6] : [value[0], value[1], value[2]];
}

/** @param {string} reader @param {string} file @returns {unknown} */
function read(reader, file) {
  try {
    const column = READERS[reader](new Uint8Array(readFileSync(file)));
    return Array.from(column, (value) => plain(inCommonUnits(value, column.type)));
  } catch (error) {
    return String(error);
  }
}

const [reader, ...files] = process.argv.slice(2);
console.log(JSON.stringify(files.map((file) => read(reader, file))));
