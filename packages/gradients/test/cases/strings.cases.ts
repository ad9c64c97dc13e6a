import { NO_GRADIENT } from './inputs.ts';

export default {
  AsString: NO_GRADIENT,
  DecodeCSV: NO_GRADIENT,
  ParseExampleV2: NO_GRADIENT,
  SerializeTensor: NO_GRADIENT,
  InitializeTableV2: NO_GRADIENT,
  LookupTableFindV2: NO_GRADIENT,
  LookupTableImportV2: NO_GRADIENT,
  LookupTableInsertV2: NO_GRADIENT,
  LookupTableRemoveV2: NO_GRADIENT,
};
