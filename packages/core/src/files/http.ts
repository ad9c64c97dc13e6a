import { TensorloomError, invalidArgument, type StatusCode } from '../errors.ts';
import type { FileStat, FileSystem, ReadableFile } from './file-system.ts';

const PARTIAL_CONTENT = 206;
const PAST_THE_END = 416;
const STATUS_CODES: Readonly<Record<number, StatusCode | undefined>> = {
  401: 'Unauthenticated',
  403: 'PermissionDenied',
  404: 'NotFound',
  410: 'NotFound',
};

interface Answer {
  readonly response: Response;
  readonly bytes: Uint8Array;
}

/** Hangs up once it has more than `maxBytes`. */
async function bodyOf(response: Response, maxBytes: number): Promise<Uint8Array> {
  if (maxBytes === Infinity) return new Uint8Array(await response.arrayBuffer());
  const pieces: Uint8Array[] = [];
  let size = 0;
  for await (const piece of response.body ?? []) {
    pieces.push(piece);
    if ((size += piece.length) > maxBytes) break;
  }
  return Buffer.concat(pieces);
}

async function request(path: string, headers: Record<string, string> = {}, maxBytes = Infinity): Promise<Answer> {
  const url = URL.canParse(path) ? new URL(path) : undefined;
  if (url === undefined || url.username || url.password) {
    throw invalidArgument('the path must be a valid URL with no user name or password, got another.');
  }
  // A query often holds a secret, such as the signature of a link.
  const shown = url.origin + url.pathname;
  let answer: Answer;
  try {
    const response = await fetch(url, { headers });
    answer = { response, bytes: await bodyOf(response, maxBytes) };
  } catch (error) {
    const { message } = ((error as Error).cause ?? error) as Error;
    throw new TensorloomError('Unavailable', `the server must send the whole file, got '${message}' for '${shown}'.`);
  }
  const { ok, status } = answer.response;
  if (ok || status === PAST_THE_END) return answer;
  throw new TensorloomError(
    STATUS_CODES[status] ?? 'Unavailable',
    `the server must send the file, got status ${status} for '${shown}'.`,
  );
}

/** Offsets count the file's own bytes, and not compressed ones. */
function requestRange(path: string, offset: number, length: number): Promise<Answer> {
  return request(path, { range: `bytes=${offset}-${offset + length - 1}`, 'accept-encoding': 'identity' });
}

/** Asks for one byte and not for the head, which signed links refuse. */
async function stat(path: string): Promise<FileStat> {
  const { response, bytes } = await requestRange(path, 0, 1);
  const total = Number(/\/(\d+)$/.exec(response.headers.get('content-range') ?? '')?.[1]);
  const modified = response.headers.get('last-modified');
  let size = response.status === PAST_THE_END ? 0 : bytes.length;
  if (response.status === PARTIAL_CONTENT) size = Number.isNaN(total) ? (await request(path)).bytes.length : total;
  return { size, isDirectory: false, modified: modified === null ? undefined : new Date(modified) };
}

async function openRead(path: string): Promise<ReadableFile> {
  const first = await requestRange(path, 0, 1);
  // A server that knows no ranges has sent everything.
  if (first.response.status !== PARTIAL_CONTENT) {
    const whole = first.response.ok ? first.bytes : new Uint8Array(0);
    return { read: (offset, length) => whole.slice(offset, offset + length) };
  }
  const read = async (offset: number, length: number): Promise<Uint8Array> => {
    if (length === 0) return new Uint8Array(0);
    const { response, bytes } = await requestRange(path, offset, length);
    if (response.status === PARTIAL_CONTENT) return bytes;
    return response.ok ? bytes.slice(offset, offset + length) : new Uint8Array(0);
  };
  return { read };
}

export const httpFileSystem: FileSystem = {
  stat,
  openRead,
  read: async (path, maxBytes) => (await request(path, {}, maxBytes)).bytes,
};
