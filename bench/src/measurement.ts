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

/** These are defined in Python alone, and we load them from the files that it saves. */
export const INFERENCE_NAMES = ['encoder', 'mobilenet', 'resnet50'];
export const OTHER_NAMES = ['wide_mlp', 'unet', 'separable', 'tagger', 'efficientnet', 'convnext', 'densenet'];

export function isBuiltIn(workload: string): workload is WorkloadName {
  return WORKLOAD_NAMES.some((name) => name === workload);
}

/** How Tensorloom runs its steps. */
export interface Mode {
  /** With no `tf.function`. */
  eager?: boolean;
  threads?: number;
}
