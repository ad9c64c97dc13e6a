// A number that comes out of text or a table does not vary smoothly with anything.
import { rawOps } from '@tensorloom/ops';
import { notDifferentiable } from '../registry.ts';

notDifferentiable(rawOps.AsString, rawOps.StringToNumber, rawOps.DecodeRaw, rawOps.DecodePaddedRaw);
notDifferentiable(rawOps.SerializeTensor, rawOps.ParseTensor);
notDifferentiable(rawOps.LookupTableFindV2, rawOps.LookupTableInsertV2, rawOps.InitializeTableV2);
