import { deserialize, serialize } from 'node:v8';
import { FLAG, TensorloomError, checkOptions, checked, fromMessage, gfile, toMessage } from '@tensorloom/core';
import { replaceLeaves, leavesOf, Tensor, type FilePath, type TensorMessage } from '@tensorloom/core';
import type { FitRun, FitSnapshot } from '../training/fit-run.ts';
import { fromChief, isChief } from '../training/replicas.ts';
import { Callback } from './callback.ts';
import { FREQUENCY, type Frequency } from './frequency.ts';

const OP = 'BackupAndRestore';
const FILE = 'training.backup';
const VERSION = 1;

/** A snapshot, with its leaves taken out so that tensors can be told from plain data. */
interface Backup {
  readonly version: number;
  readonly outline: unknown;
  readonly leaves: readonly { readonly tensor?: TensorMessage; readonly value?: unknown }[];
}

function encode(snapshot: FitSnapshot): Uint8Array {
  const leaves = leavesOf(snapshot).map((leaf) =>
    leaf instanceof Tensor ? { tensor: toMessage(leaf) } : { value: leaf },
  );
  return serialize({ version: VERSION, outline: replaceLeaves(snapshot, []), leaves } satisfies Backup);
}

function decode(bytes: Uint8Array): FitSnapshot {
  const { version, outline, leaves } = deserialize(bytes) as Backup;
  if (version !== VERSION) throw new Error(`its format must be version ${VERSION}, got ${version}.`);
  const values = leaves.map(({ tensor, value }) => (tensor === undefined ? value : fromMessage(tensor)));
  return replaceLeaves(outline, values) as FitSnapshot;
}

export interface BackupOptions {
  /** 'epoch' by default. A number of steps counts within each epoch, whose end is saved too. */
  readonly saveFreq?: Frequency;
  /** Whether the backup is deleted once training has ended. True by default. */
  readonly deleteCheckpoint?: boolean;
}

/** Keeps a backup of a run in a folder. If `fit` finds one there, it goes on exactly as the earlier run would have. */
export class BackupAndRestore extends Callback {
  readonly #deleteCheckpoint: boolean;
  readonly #path: string;
  #run!: FitRun;

  constructor(
    private readonly backupDir: FilePath,
    options?: BackupOptions,
  ) {
    super();
    const { saveFreq = 'epoch', deleteCheckpoint = true } = checkOptions(OP, options, ['saveFreq', 'deleteCheckpoint']);
    checked(OP, 'saveFreq', saveFreq, FREQUENCY);
    this.#deleteCheckpoint = checked(OP, 'deleteCheckpoint', deleteCheckpoint, FLAG);
    this.#path = gfile.join(backupDir, FILE);
    if (saveFreq === 'epoch') return;
    // A run that has been told to stop has only the end of its epoch left.
    this.onTrainBatchEnd = (batch) => (batch + 1) % saveFreq === 0 && !this.model.stopTraining && this.#save();
  }

  override async supervise(run: FitRun): Promise<void> {
    this.#run = run;
    // The other workers need not see the chief's disk.
    const bytes = fromChief(isChief() ? await this.#read() : undefined);
    if (bytes === undefined) return;
    try {
      await run.restore(decode(bytes));
    } catch (cause) {
      const reason =
        `the backup must come from this same run, got '${this.#path}', which does not fit: ` +
        `${(cause as Error).message} Delete it to start afresh, or use another folder.`;
      throw new TensorloomError('FailedPrecondition', reason, { op: OP, cause });
    }
  }

  override onEpochEnd(): Promise<void> {
    return this.#save();
  }

  override async onTrainEnd(): Promise<void> {
    if (this.#deleteCheckpoint && isChief() && (await gfile.exists(this.#path))) await gfile.remove(this.#path);
  }

  async #read(): Promise<Uint8Array | undefined> {
    await gfile.makedirs(this.backupDir);
    await this.#removeUnfinishedWrites();
    return (await gfile.exists(this.#path)) ? gfile.read(this.#path) : undefined;
  }

  /** Every worker takes the snapshot, since reading a variable may need them all. */
  async #save(): Promise<void> {
    const bytes = encode(this.#run.snapshot());
    if (isChief()) await gfile.write(this.#path, bytes);
  }

  async #removeUnfinishedWrites(): Promise<void> {
    for (const name of await gfile.listdir(this.backupDir)) {
      if (name.startsWith(`${FILE}.`)) await gfile.remove(gfile.join(this.backupDir, name));
    }
  }
}
