export type { Combine } from './collectives.ts';
export { ParallelDevice, type ParallelDeviceOptions } from './parallel/parallel-device.ts';
export { BaseStrategy as Strategy, type StrategyOptions } from './strategy/base-strategy.ts';
export { MirroredStrategy } from './strategy/mirrored.ts';
export { MultiWorkerMirroredStrategy, type MultiWorkerOptions } from './strategy/multi-worker.ts';
export { getReplicaContext, type ReplicaContext, type Reduction } from './strategy/replica.ts';
