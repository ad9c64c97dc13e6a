import { createRequire } from 'node:module';
import { describeValue, invalidArgument } from '@tensorloom/core';
import type * as Protobuf from 'protobufjs';
import type * as TextFormat from 'protobufjs/ext/textformat.js';

/** Protocol buffers' wire format, as in a `.pb` file, or their text format, as in a `.pbtxt` file. */
export type ProtoFormat = 'binary' | 'text';

export type Encoded<Format extends ProtoFormat> = Format extends 'text' ? string : Uint8Array;

export interface Message<Value> {
  /** By default a string is text, and bytes are binary. */
  read(source: Uint8Array | string, format?: ProtoFormat): Value;
  write<Format extends ProtoFormat = 'binary'>(value: Value, format?: Format): Encoded<NoInfer<Format>>;
}

// The library is loaded at first use, so that importing the package stays quick.
const load = createRequire(import.meta.url);
const textFormat = (): typeof TextFormat => load('protobufjs/ext/textformat.js') as typeof TextFormat;

function checkFormat(format: unknown): void {
  if (format === 'binary' || format === 'text') return;
  throw invalidArgument(`format must be 'binary' or 'text', got ${describeValue(format)}.`);
}

/** The parser ends a comment only at a line feed. */
function textOf(source: Uint8Array | string): string {
  const text = typeof source === 'string' ? source : new TextDecoder('utf-8', { fatal: true }).decode(source);
  return text.replace(/^\uFEFF/, '').replaceAll(/\r\n?/g, '\n');
}

/**
 * Message types. A nested message and a field of bytes are alike on the wire, so values hold each tensor as bytes, for
 * the TensorProto codec. Only text needs its fields, and so passes through a second copy of the schema.
 */
export class Schema {
  private readonly roots = new Map<ProtoFormat, Protobuf.Root>();

  /** `source` gives proto3 declarations, in which `tensor` is the type of a field that holds a tensor. */
  constructor(readonly source: (tensor: string) => string) {}

  message<Value extends object>(name: string): Message<Value> {
    return {
      read: (source, format = typeof source === 'string' ? 'text' : 'binary') =>
        this.read(name, source, format) as Value,
      write: (value, format) => this.write(name, value, format ?? 'binary') as never,
    };
  }

  private read(name: string, source: Uint8Array | string, format: ProtoFormat): object {
    checkFormat(format);
    if (!(source instanceof Uint8Array || (typeof source === 'string' && format === 'text'))) {
      throw invalidArgument(`a ${name} must be a Uint8Array, or a string of text, got ${describeValue(source)}.`);
    }
    const wire = this.type(name, 'binary');
    const text = format === 'text' ? this.type(name, 'text') : undefined;
    try {
      const bytes = text?.encode(textFormat().fromText(text, textOf(source))).finish();
      return wire.decode(bytes ?? (source as Uint8Array));
    } catch (error) {
      const remedy = format === 'binary' ? " If the bytes are text, pass format: 'text'." : '';
      throw invalidArgument(
        `the input must be a ${name} in ${format} format, got ${(error as Error).message}.${remedy}`,
      );
    }
  }

  private write(name: string, value: object, format: ProtoFormat): Uint8Array | string {
    checkFormat(format);
    const bytes = this.type(name, 'binary').encode(value).finish();
    if (format === 'binary') return new Uint8Array(bytes);
    const text = this.type(name, 'text');
    return `${textFormat().toText(text, text.decode(bytes))}\n`;
  }

  private type(name: string, format: ProtoFormat): Protobuf.Type {
    let root = this.roots.get(format);
    if (root === undefined) {
      const source = `syntax = "proto3"; ${this.source(format === 'text' ? 'TensorProto' : 'bytes')}`;
      ({ root } = (load('protobufjs') as typeof Protobuf).parse(source, { keepCase: true }));
      this.roots.set(format, root);
    }
    return root.lookupType(name);
  }
}
