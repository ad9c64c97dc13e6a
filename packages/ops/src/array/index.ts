export * from './cast.ts';
export * from './creation.ts';
export * from './gather.ts';
export * from './joining.ts';
export * from './selection.ts';
export * from './shape.ts';
export * from './slicing.ts';
