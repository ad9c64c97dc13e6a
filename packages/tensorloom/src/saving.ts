import { Checkpoint, loadCheckpoint, saveCheckpoint, saveModel } from '@tensorloom/formats';

export { GraphModel, loadTensor, loadTensors, saveTensor, saveTensors } from '@tensorloom/formats';
export type {
  CheckpointReader,
  GraphInputs,
  ModelLocation,
  RestoreOptions,
  SaveOptions,
  SaveTensorsOptions,
  Trackable,
} from '@tensorloom/formats';

/** TensorFlow's format for a whole model. `loadModel` reads it. */
export const savedModel = { save: saveModel };

/** TensorFlow's checkpoints. */
export const train = { Checkpoint, loadCheckpoint, saveCheckpoint };
