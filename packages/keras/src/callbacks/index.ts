export * from './callback.ts';
export * from './history.ts';
export * from './learning-rate-scheduler.ts';
export * from './monitoring.ts';
