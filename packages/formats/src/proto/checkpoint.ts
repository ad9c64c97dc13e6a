// TensorFlow's messages for checkpoints.
import { framework, type Int64, type TensorShapeProto } from './framework.ts';
import { Schema } from './message.ts';

const schema = new Schema(
  (tensor) => `${framework.source(tensor)}
    message BundleHeaderProto { int32 num_shards = 1; int32 endianness = 2; VersionDef version = 3; }

    message TensorSliceProto {
      message Extent { int64 start = 1; oneof has_length { int64 length = 2; } }
      repeated Extent extent = 1;
    }

    message BundleEntryProto {
      DataType dtype = 1;
      TensorShapeProto shape = 2;
      int32 shard_id = 3;
      int64 offset = 4;
      int64 size = 5;
      fixed32 crc32c = 6;
      repeated TensorSliceProto slices = 7;
    }

    message TrackableObjectGraph {
      message Reference { int32 node_id = 1; string local_name = 2; }
      message SerializedTensor { string name = 1; string full_name = 2; string checkpoint_key = 3; }
      message Flag { bool value = 1; }
      message TrackableObject {
        repeated Reference children = 1;
        repeated SerializedTensor attributes = 2;
        Flag has_checkpoint_values = 5;
      }
      repeated TrackableObject nodes = 1;
    }

    message CheckpointState {
      string model_checkpoint_path = 1;
      repeated string all_model_checkpoint_paths = 2;
      reserved "all_model_checkpoint_timestamps", "last_preserved_timestamp";
    }`,
);

export interface BundleHeader {
  readonly num_shards: number;
  readonly endianness?: number;
  readonly version: { readonly producer: number } | null;
}

export interface SliceExtent {
  readonly start: Int64;
  readonly length: Int64;
  /** Unset if the slice takes the whole axis. */
  readonly has_length?: 'length';
}

export interface BundleEntry {
  readonly dtype: number;
  readonly shape: TensorShapeProto | null;
  readonly shard_id: number;
  readonly offset: Int64;
  readonly size: Int64;
  readonly crc32c: number;
  readonly slices: readonly { readonly extent: readonly SliceExtent[] }[];
}

export interface TrackableObject {
  readonly children: readonly { readonly node_id: number; readonly local_name: string }[];
  readonly attributes: readonly {
    readonly name: string;
    readonly full_name: string;
    readonly checkpoint_key: string;
  }[];
  readonly has_checkpoint_values?: { readonly value: boolean };
}

export interface CheckpointState {
  readonly model_checkpoint_path: string;
  readonly all_model_checkpoint_paths: readonly string[];
}

export const bundleHeaderMessage = schema.message<BundleHeader>('BundleHeaderProto');
export const bundleEntryMessage = schema.message<BundleEntry>('BundleEntryProto');
export const objectGraphMessage = schema.message<{ nodes: readonly TrackableObject[] }>('TrackableObjectGraph');
export const checkpointStateMessage = schema.message<CheckpointState>('CheckpointState');
