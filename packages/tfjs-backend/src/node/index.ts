// The namespace `node` of tfjs-node.
export * from './images.ts';
export { getNumOfSavedModels, loadSavedModel } from './saved-model.ts';
export { summaryFileWriter, tensorBoard } from './summaries.ts';
