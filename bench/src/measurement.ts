/** The JSON line that one timing process prints: `time-tensorloom.ts` for us, `time_peer.py` for a peer. */
export interface Measurement {
  peer: string;
  workload: string;
  medianMs: number;
  firstStepMs: number;
  peakRssMb: number;
}

/** How one process ended. A peer skips a workload that it has no way to run, such as training in ONNX Runtime. */
export type Run = { peer: string; workload: string } & (
  ({ status: 'timed' } & Measurement) | { status: 'skipped' } | { status: 'failed'; reason: string }
);

/** Our own name in the `peer` field. */
export const TENSORLOOM = 'tensorloom';

export const PEERS = ['tf', 'tf-xla', 'jax', 'torch', 'torch-compile', 'onnxruntime'];

/** The workloads that `workloads.ts` defines. They are named here so that the harness need not load Tensorloom. */
export const WORKLOAD_NAMES = ['mlp', 'cnn', 'resnet20', 'lstm', 'gpt'] as const;

export type WorkloadName = (typeof WORKLOAD_NAMES)[number];
