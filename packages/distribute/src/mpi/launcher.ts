// What mpirun, mpiexec and srun tell a process about its job.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const OPEN_MPI = ['libmpi.so.40', 'libmpi.40.dylib'];
const MPICH = ['libmpich.so.12', 'libmpi.so.12', 'libmpi.12.dylib'];

export interface Launch {
  /** The libraries to try, in order. */
  readonly libraries: readonly string[];
  /** How many processes were started, and how many of them on this machine. */
  readonly size: number | undefined;
  readonly sizeHere: number | undefined;
}

/** Conda and Homebrew keep the library beside the launcher, where the system's loader does not look. */
function libraryCandidates(env: NodeJS.ProcessEnv): string[] {
  if (env.TENSORLOOM_MPI_LIBRARY) return [env.TENSORLOOM_MPI_LIBRARY];
  const families = env.OMPI_COMM_WORLD_SIZE ? [OPEN_MPI] : env.PMI_SIZE ? [MPICH, OPEN_MPI] : [OPEN_MPI, MPICH];
  const launchers = (env.PATH ?? '').split(delimiter).filter((folder) => existsSync(join(folder, 'mpiexec')));
  return families.flatMap((names) => {
    const beside = launchers.flatMap((folder) => names.map((name) => join(folder, '../lib', name)));
    return [...beside.filter((path) => existsSync(path)), ...names];
  });
}

export function describeLaunch(env: NodeJS.ProcessEnv): Launch {
  const count = (...names: string[]): number | undefined =>
    names.map((name) => Number(env[name])).find((value) => value > 0);
  return {
    libraries: libraryCandidates(env),
    size: count('OMPI_COMM_WORLD_SIZE', 'PMI_SIZE', 'SLURM_STEP_NUM_TASKS'),
    sizeHere: count('OMPI_COMM_WORLD_LOCAL_SIZE', 'MPI_LOCALNRANKS'),
  };
}
