// The RIFF WAVE container, with uncompressed samples.
import { invalidArgument } from '@tensorloom/core';

const PCM = 1;
const IEEE_FLOAT = 3;
const EXTENSIBLE = 0xfffe;
/** The size that a program writes when it streams, and cannot go back to fill one in. */
const UNKNOWN_SIZE = 0xffffffff;
const HEADER_BYTES = 44;

type SampleReader = (data: DataView, offset: number) => number;

/** By format and bits. Integers are scaled to [-1, 1). */
const READERS: Partial<Record<string, SampleReader>> = {
  [`${PCM}/16`]: (data, offset) => data.getInt16(offset, true) / 2 ** 15,
  [`${PCM}/24`]: (data, offset) => ((data.getInt8(offset + 2) << 16) | data.getUint16(offset, true)) / 2 ** 23,
  [`${PCM}/32`]: (data, offset) => data.getInt32(offset, true) / 2 ** 31,
  [`${IEEE_FLOAT}/32`]: (data, offset) => data.getFloat32(offset, true),
  [`${IEEE_FLOAT}/64`]: (data, offset) => data.getFloat64(offset, true),
};

export interface Wav {
  readonly sampleRate: number;
  readonly channels: number;
  readonly frames: number;
  /** Fills `audio`, which is `width` channels wide. Extra channels repeat the last, and extra frames are left alone. */
  readInto(audio: Float32Array, width: number): void;
}

function findChunk(file: Buffer, name: string): DataView {
  for (let start = 20; start <= file.length;) {
    const [declared, left] = [file.readUInt32LE(start - 4), file.length - start];
    const size = declared === UNKNOWN_SIZE ? left : declared;
    if (size > left) throw invalidArgument(`a WAV chunk must fit in the file, got ${size} bytes with ${left} left.`);
    if (file.toString('latin1', start - 8, start - 4) === name)
      return new DataView(file.buffer, file.byteOffset + start, size);
    // Chunks start on even bytes.
    start += size + (size % 2) + 8;
  }
  throw invalidArgument(`a WAV file must have a '${name}' chunk, got none.`);
}

export function parseWav(bytes: Uint8Array): Wav {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const signature = file.toString('latin1', 0, 12);
  if (!/^RIFF.{4}WAVE$/s.test(signature)) {
    throw invalidArgument(`the contents must be a WAV file's, got bytes that start with ${JSON.stringify(signature)}.`);
  }
  const header = findChunk(file, 'fmt ');
  if (header.byteLength < 16) throw invalidArgument(`a WAV format must have 16 bytes, got ${header.byteLength}.`);
  const [tag, channels, frameBytes, bits] = [0, 2, 12, 14].map((offset) => header.getUint16(offset, true));
  const format = tag === EXTENSIBLE && header.byteLength >= 40 ? header.getUint16(24, true) : tag;
  const read = READERS[`${format}/${bits}`];
  if (read === undefined) {
    const rule = 'samples must be integers of 16, 24 or 32 bits, or floats';
    throw invalidArgument(`${rule}, got ${bits} bits in WAV format ${format}. Convert the file to 16-bit PCM.`);
  }
  const [sampleRate, sampleBytes] = [header.getInt32(4, true), bits / 8];
  if (channels === 0 || sampleRate <= 0 || frameBytes !== channels * sampleBytes) {
    const got = `${channels} channels of ${bits} bits in ${frameBytes} bytes at ${sampleRate} Hz`;
    throw invalidArgument(`a WAV format must be consistent, got ${got}.`);
  }
  const data = findChunk(file, 'data');
  const frames = Math.floor(data.byteLength / frameBytes);
  const readInto = (audio: Float32Array, width: number): void => {
    const end = Math.min(frames * width, audio.length);
    for (let channel = 0; channel < width; channel++) {
      let offset = Math.min(channel, channels - 1) * sampleBytes;
      for (let at = channel; at < end; at += width, offset += frameBytes) audio[at] = read(data, offset);
    }
  };
  return { sampleRate, channels, frames, readInto };
}

/** A 16-bit file of interleaved samples. */
export function formatWav(audio: Int16Array, channels: number, sampleRate: number): Uint8Array {
  const [frameBytes, dataBytes] = [2 * channels, 2 * audio.length];
  const fits = frameBytes < 2 ** 16 && frameBytes * sampleRate < 2 ** 32 && HEADER_BYTES + dataBytes < 2 ** 32;
  if (channels < 1 || sampleRate < 1 || !fits) {
    const got = `${audio.length} samples in ${channels} channels at ${sampleRate} Hz`;
    throw invalidArgument(`the channels and the sample rate must be positive and fit a WAV header, got ${got}.`);
  }
  const bytes = new Uint8Array(HEADER_BYTES + dataBytes);
  const file = Buffer.from(bytes.buffer);
  file.write('RIFF', 0);
  file.writeUInt32LE(file.length - 8, 4);
  file.write('WAVEfmt ', 8);
  file.writeUInt32LE(16, 16);
  file.writeUInt16LE(PCM, 20);
  file.writeUInt16LE(channels, 22);
  file.writeUInt32LE(sampleRate, 24);
  file.writeUInt32LE(sampleRate * frameBytes, 28);
  file.writeUInt16LE(frameBytes, 32);
  file.writeUInt16LE(16, 34);
  file.write('data', 36);
  file.writeUInt32LE(dataBytes, 40);
  new Int16Array(bytes.buffer, HEADER_BYTES).set(audio);
  return bytes;
}
