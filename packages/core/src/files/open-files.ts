import { TensorloomError, attributeTo, invalidArgument } from '../errors.ts';
import { bytesOf, describeValue } from '../tensor/elements.ts';
import type { Awaitable, ReadableFile, WritableFile } from './file-system.ts';

/** Text is written as UTF-8. */
export type FileContents = string | ArrayBufferView;

export function encodeContents(contents: FileContents): Uint8Array {
  if (typeof contents === 'string') return new TextEncoder().encode(contents);
  if (ArrayBuffer.isView(contents)) return bytesOf(contents);
  throw invalidArgument(`the contents must be a string or a typed array, got ${describeValue(contents)}.`);
}

/** A read that met the end of its file. */
export class ShortReadError extends TensorloomError {
  constructor(
    wanted: number,
    /** What was read. */
    readonly bytes: Uint8Array,
  ) {
    super('OutOfRange', `the file must have ${wanted} bytes at that offset, got ${bytes.length}.`);
  }
}

abstract class OpenFile<Handle extends ReadableFile | WritableFile> {
  private closing: Promise<void> | undefined;
  private latest: Promise<unknown> = Promise.resolve();

  /** @internal */
  constructor(private readonly handle: Handle) {}

  /** Frees the file once what was asked of it has ended, even if that failed. */
  close(): Promise<void> {
    return (this.closing ??= this.inTurn('close', (handle) => handle.close?.()));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** Calls take effect in the order they were made, awaited or not. */
  protected inTurn<Result>(name: string, work: (handle: Handle) => Awaitable<Result>): Promise<Result> {
    if (this.closing !== undefined) {
      return Promise.reject(
        new TensorloomError('FailedPrecondition', 'the file must be open, got a closed one.', { op: name }),
      );
    }
    const result = this.latest.then(() => work(this.handle));
    this.latest = result.catch(() => undefined);
    return result.catch((error: unknown) => {
      throw attributeTo(name, error);
    });
  }
}

export class FileReader extends OpenFile<ReadableFile> {
  /** Exactly `length` bytes, or a `ShortReadError` that has those there were. */
  read(offset: number, length: number): Promise<Uint8Array> {
    return this.inTurn('read', async (handle) => {
      if (![offset, length].every((count) => Number.isSafeInteger(count) && count >= 0)) {
        throw invalidArgument(`the offset and length must be whole numbers from 0, got ${offset} and ${length}.`);
      }
      const bytes = await handle.read(offset, length);
      if (bytes.length < length) throw new ShortReadError(length, bytes);
      return bytes;
    });
  }
}

export class FileWriter extends OpenFile<WritableFile> {
  /** The bytes must not change until this settles. */
  append(contents: FileContents): Promise<void> {
    return this.inTurn('append', (handle) => handle.append(encodeContents(contents)));
  }

  /** Hands what was appended to the system. */
  flush(): Promise<void> {
    return this.inTurn('flush', (handle) => handle.flush?.());
  }

  /** Makes what was appended durable. */
  sync(): Promise<void> {
    return this.inTurn('sync', async (handle) => {
      await handle.flush?.();
      await handle.sync?.();
    });
  }
}
