// One character at a time, since the Unicode ops report offsets and treat each malformed sequence on its own.
import { invalidArgument, type StringWriter } from '@tensorloom/core';

export const MALFORMED = -1;

export const isCodePoint = (code: number): boolean => code >= 0 && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);

export interface Cursor {
  at: number;
  /** Where the string ends. */
  end: number;
}

/** Gives the code point at the cursor, or `MALFORMED`, and moves past it. */
export type ReadCharacter = (text: Uint8Array, cursor: Cursor) => number;

/** A malformed sequence is the longest start of a valid one, as Unicode recommends. */
const readUtf8: ReadCharacter = (text, cursor) => {
  const lead = text[cursor.at++];
  if (lead < 0x80) return lead;
  if (lead < 0xc2 || lead > 0xf4) return MALFORMED;
  const trailing = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
  // The range of the second byte rules out overlong forms, surrogates and what lies past U+10FFFF.
  let least = lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80;
  let most = lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf;
  let code = lead & (0x3f >> trailing);
  for (let i = 0; i < trailing; i++, least = 0x80, most = 0xbf) {
    if (cursor.at === cursor.end || text[cursor.at] < least || text[cursor.at] > most) return MALFORMED;
    code = (code << 6) | (text[cursor.at++] & 0x3f);
  }
  return code;
};

/** Reads code units of `size` bytes. */
function unitReader(size: number, bigEndian: boolean): ReadCharacter {
  return (text, cursor) => {
    const { at } = cursor;
    cursor.at = Math.min(at + size, cursor.end);
    if (cursor.at < at + size) return MALFORMED;
    let unit = 0;
    for (let i = 0; i < size; i++) unit = (unit << 8) | text[at + (bigEndian ? i : size - 1 - i)];
    return unit;
  };
}

function utf16Reader(bigEndian: boolean): ReadCharacter {
  const readUnit = unitReader(2, bigEndian);
  return (text, cursor) => {
    const first = readUnit(text, cursor);
    if (first >> 10 !== 0x36) return isCodePoint(first) ? first : MALFORMED;
    const { at } = cursor;
    const second = readUnit(text, cursor);
    if (second >> 10 === 0x37) return 0x10000 + ((first & 0x3ff) << 10) + (second & 0x3ff);
    if (second !== MALFORMED) cursor.at = at;
    return MALFORMED;
  };
}

function restricted(read: ReadCharacter, isValid: (code: number) => boolean): ReadCharacter {
  return (text, cursor) => {
    const code = read(text, cursor);
    return isValid(code) ? code : MALFORMED;
  };
}

const readByte = unitReader(1, true);

const READERS: Readonly<Record<string, ReadCharacter>> = {
  'UTF-8': readUtf8,
  'UTF-16-BE': utf16Reader(true),
  'UTF-16-LE': utf16Reader(false),
  'UTF-32-BE': restricted(unitReader(4, true), isCodePoint),
  'UTF-32-LE': restricted(unitReader(4, false), isCodePoint),
  'ISO-8859-1': readByte,
  'Latin-1': readByte,
  'US-ASCII': restricted(readByte, (code) => code < 0x80),
};

const plainName = (encoding: string): string => encoding.toLowerCase().replace(/[-_ ]/g, '');
const readersByPlainName = new Map(Object.entries(READERS).map(([name, read]) => [plainName(name), read]));

/** Whether an ASCII byte stands for itself. */
export const extendsAscii = (read: ReadCharacter): boolean => read === readUtf8 || read === readByte;

export function readerFor(encoding: string): ReadCharacter {
  const read = readersByPlainName.get(plainName(encoding));
  if (read !== undefined) return read;
  throw invalidArgument(`the encoding must be one of ${Object.keys(READERS).join(', ')}, got '${encoding}'.`);
}

function writeUnit(unit: number, out: StringWriter): void {
  out.bytes[out.position++] = unit >> 8;
  out.bytes[out.position++] = unit;
}

/** Each writes a code point, for which four bytes must have been reserved. */
export const WRITERS = {
  'UTF-8'(code: number, out: StringWriter): void {
    const trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    out.bytes[out.position++] = trailing === 0 ? code : (0xff80 >> trailing) | (code >> (6 * trailing));
    for (let i = trailing - 1; i >= 0; i--) out.bytes[out.position++] = 0x80 | ((code >> (6 * i)) & 0x3f);
  },
  'UTF-16-BE'(code: number, out: StringWriter): void {
    if (code < 0x10000) return writeUnit(code, out);
    writeUnit(0xd800 | ((code - 0x10000) >> 10), out);
    writeUnit(0xdc00 | (code & 0x3ff), out);
  },
  'UTF-32-BE'(code: number, out: StringWriter): void {
    writeUnit(code >> 16, out);
    writeUnit(code, out);
  },
};

export type OutputEncoding = keyof typeof WRITERS;
