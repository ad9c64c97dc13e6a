import { TensorloomError, decodeText } from '@tensorloom/core';
import { Compiler } from './compiler.ts';
import { DRIVER, ENUMS, NVRTC, type CudaMajor, type Declaration } from './declarations.ts';
import { Library } from './library.ts';
import { searchPath } from './search.ts';

export interface Card {
  /** The driver's `CUdevice`. */
  readonly handle: number;
  readonly name: string;
  /** The compute capability, such as 90. */
  readonly architecture: number;
  readonly totalBytes: number;
}

const unusable = (reason: string): TensorloomError => new TensorloomError('FailedPrecondition', reason);

export const formatCudaVersion = (version: number): string => `${Math.floor(version / 1000)}.${(version % 1000) / 10}`;

/** The driver, the compiler and the usable cards of this machine. Making one throws the reason if there are none. */
export class Installation {
  readonly #search = searchPath();
  readonly #libraries = new Map<Declaration, unknown>();
  readonly #major: CudaMajor;
  readonly driver = Library.open(DRIVER, 13, this.#search);
  readonly driverVersion = this.driver.get('cuDriverGetVersion');
  readonly compiler: Compiler;
  readonly cards: readonly Card[];

  constructor() {
    if (this.driverVersion < 12000) {
      throw unusable(`the driver must support CUDA 12, got ${formatCudaVersion(this.driverVersion)}. Upgrade it.`);
    }
    const cards = this.#listCards();
    [this.#major, this.compiler] = this.#chooseCompiler(cards, this.driverVersion >= 13000 ? [13, 12] : [12]);
    this.cards = cards.filter((card) => this.compiler.architectures.includes(card.architecture));
  }

  /** Opens a library when it is first needed, because each takes a while and many programs need only some. */
  library<Declared extends Declaration>(declared: Declared): Library<Declared> {
    if (!this.#libraries.has(declared))
      this.#libraries.set(declared, Library.open(declared, this.#major, this.#search));
    return this.#libraries.get(declared) as Library<Declared>;
  }

  #listCards(): Card[] {
    const { driver } = this;
    const status = driver.attempt('cuInit', 0);
    if (status !== 0 && status !== ENUMS.CUDA_ERROR_NO_DEVICE) {
      throw unusable(`the NVIDIA driver did not start (${driver.describe(status)}). See what nvidia-smi says.`);
    }
    const length = status === 0 ? driver.get('cuDeviceGetCount') : 0;
    if (length === 0) throw unusable('the NVIDIA driver sees no GPU. Check nvidia-smi and CUDA_VISIBLE_DEVICES.');
    return Array.from({ length }, (_, ordinal) => {
      const handle = driver.get('cuDeviceGet', ordinal);
      const name = new Uint8Array(256);
      driver.call('cuDeviceGetName', name, name.length - 1, handle);
      const major = driver.get('cuDeviceGetAttribute', ENUMS.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, handle);
      const minor = driver.get('cuDeviceGetAttribute', ENUMS.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, handle);
      return {
        handle,
        name: decodeText(name.subarray(0, name.indexOf(0))),
        architecture: 10 * major + minor,
        totalBytes: driver.get('cuDeviceTotalMem_v2', handle),
      };
    });
  }

  #chooseCompiler(cards: readonly Card[], majors: readonly CudaMajor[]): [CudaMajor, Compiler] {
    let missing: unknown;
    let unsuited: unknown;
    for (const major of majors) {
      try {
        const compiler = new Compiler(Library.open(NVRTC, major, this.#search));
        if (cards.some((card) => compiler.architectures.includes(card.architecture))) return [major, compiler];
        const got = cards.map((card) => `${card.name} (sm_${card.architecture})`).join(', ');
        const known = compiler.architectures.map((each) => `sm_${each}`).join(', ');
        unsuited = unusable(`NVRTC ${compiler.version} compiles for ${known}, got ${got}. Install one that suits it.`);
      } catch (error) {
        missing ??= error;
      }
    }
    throw unsuited ?? missing;
  }
}
