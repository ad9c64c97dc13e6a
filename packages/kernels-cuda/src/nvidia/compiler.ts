import { createHash } from 'node:crypto';
import { availableParallelism } from 'node:os';
import { TensorloomError, decodeText, encodeText } from '@tensorloom/core';
import { addon } from '../addon.ts';
import { deviceHeaders } from '../device-headers.ts';
import type { NVRTC } from './declarations.ts';
import type { Library } from './library.ts';

/** Denormals are flushed, as on the CPU. No multiply is fused with an add, so fusing loops changes no result. */
const OPTIONS = ['--std=c++17', '--device-as-default-execution-space', '--ftz=true', '--fmad=false'];

/** A C array of C strings, which are kept in the same block of memory, behind the pointers. */
function textList(texts: readonly string[]): Uint8Array {
  const encoded = texts.map(encodeText);
  const block = new Uint8Array(encoded.reduce((size, text) => size + 8 + text.length + 1, 0));
  const pointers = new BigUint64Array(block.buffer, 0, texts.length);
  let offset = pointers.byteLength;
  encoded.forEach((text, index) => {
    pointers[index] = BigInt(addon().addressOf(block) + offset);
    block.set(text, offset);
    offset += text.length + 1;
  });
  return block;
}

/** Turns CUDA source into machine code with NVRTC. It needs no GPU. */
export class Compiler {
  readonly version: string;
  readonly architectures: readonly number[];
  #identity: string | undefined;

  constructor(readonly nvrtc: Library<typeof NVRTC>) {
    const [major, minor] = [new Int32Array(1), new Int32Array(1)];
    nvrtc.call('nvrtcVersion', major, minor);
    this.version = `${major[0]}.${minor[0]}`;
    const architectures = new Int32Array(nvrtc.get('nvrtcGetNumSupportedArchs'));
    nvrtc.call('nvrtcGetSupportedArchs', architectures);
    this.architectures = [...architectures];
  }

  /** A digest of everything but the source and the architecture that decides the machine code. */
  get identity(): string {
    return (this.#identity ??= createHash('sha256')
      .update(JSON.stringify([this.version, OPTIONS, [...deviceHeaders()]]))
      .digest('hex'));
  }

  /** Compiles the sources side by side. */
  compile(sources: readonly string[], architecture: number): Uint8Array[] {
    const { nvrtc } = this;
    const headers = deviceHeaders();
    const [names, texts] = [textList([...headers.keys()]), textList([...headers.values()])];
    const options = [...OPTIONS, `--gpu-architecture=sm_${architecture}`];
    const programs: number[] = [];
    try {
      for (const source of sources) {
        programs.push(nvrtc.get('nvrtcCreateProgram', source, 'kernel.cu', headers.size, texts, names));
      }
      const compile = nvrtc.addressOf('nvrtcCompileProgram');
      const calls = programs.map((program) => [compile, program, options.length, textList(options)]);
      const statuses = addon().callTogether(calls, availableParallelism());
      return programs.map((program, index) => {
        if (statuses[index] !== 0) throw this.#failure(program, statuses[index]);
        const image = new Uint8Array(nvrtc.getLast('nvrtcGetCUBINSize', program));
        nvrtc.call('nvrtcGetCUBIN', program, image);
        return image;
      });
    } finally {
      for (const program of programs) nvrtc.call('nvrtcDestroyProgram', BigUint64Array.of(BigInt(program)));
    }
  }

  #failure(program: number, status: number): TensorloomError {
    const log = new Uint8Array(this.nvrtc.getLast('nvrtcGetProgramLogSize', program));
    this.nvrtc.call('nvrtcGetProgramLog', program, log);
    const reason = `NVRTC ${this.version} could not compile a kernel (status ${status}).`;
    return new TensorloomError('Internal', `${reason}\n${decodeText(log.subarray(0, -1))}`);
  }
}
