import {
  TensorloomError,
  explainMissingDevices,
  findBackend,
  invalidArgument,
  registerBackend,
} from '@tensorloom/core';
import { addon } from './addon.ts';
import { CUBLAS_LT, CUDNN, CUFFT, CUSOLVER, type Declaration } from './nvidia/declarations.ts';
import { Installation, formatCudaVersion } from './nvidia/installation.ts';
import { CudaBackend, type GpuStatistics } from './runtime/backend.ts';
import { readSettings } from './runtime/settings.ts';

export type { GpuStatistics };

function findInstallation(): Installation | TensorloomError {
  if (process.platform !== 'linux') {
    return new TensorloomError('FailedPrecondition', `the GPU needs Linux or WSL 2, got ${process.platform}.`);
  }
  try {
    addon();
    return new Installation();
  } catch (error) {
    if (error instanceof TensorloomError) return error;
    throw error;
  }
}

const settings = readSettings();
const installation = findInstallation();

if (installation instanceof Installation) {
  installation.cards.forEach((card, index) =>
    registerBackend(new CudaBackend(`GPU:${index}`, installation, card, settings)),
  );
} else {
  explainMissingDevices('GPU', installation.reason);
}

/** The cards, and where each library is or why it is missing. Throws the reason if no GPU can be used. */
export function describeBackend(): Record<string, string | number> {
  if (!(installation instanceof Installation)) throw installation;
  const locate = (declared: Declaration): [string, string] => {
    try {
      return [declared.title, installation.library(declared).path];
    } catch (error) {
      return [declared.title, `missing: ${(error as Error).message}`];
    }
  };
  const { cards, compiler, driverVersion } = installation;
  return Object.fromEntries([
    ...cards.map(({ name, architecture, totalBytes }, index) => [
      `GPU:${index}`,
      `${name}, sm_${architecture}, ${Math.floor(totalBytes / 2 ** 20)} MB`,
    ]),
    ['driver', `for CUDA ${formatCudaVersion(driverVersion)}`],
    ['NVRTC', `${compiler.version} at ${compiler.nvrtc.path}`],
    ...[CUBLAS_LT, CUDNN, CUFFT, CUSOLVER].map(locate),
    ['cache', settings.cacheFolder ?? 'off'],
  ]);
}

/** What a GPU has done in this process. */
export function gpuStatistics(device = 'GPU:0'): GpuStatistics {
  const backend = findBackend(device);
  if (backend instanceof CudaBackend) return backend.statistics();
  throw invalidArgument(`the device must be a GPU, got '${device}'.`, 'gpuStatistics');
}
