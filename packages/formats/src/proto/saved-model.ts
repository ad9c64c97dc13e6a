// TensorFlow's messages for a SavedModel. A reserved name is a field that is read and dropped.
import {
  framework,
  functionDefMessage,
  type FunctionDef,
  type FunctionDefLibrary,
  type GraphDef,
  type OpDef,
  type TensorShapeProto,
} from './framework.ts';
import { Schema } from './message.ts';

const schema = new Schema(
  (tensor) => `${framework.source(tensor)}
    message FunctionHead { OpDef signature = 1; }

    message PackedLibrary {
      repeated ${tensor === 'bytes' ? 'bytes' : 'FunctionDef'} function = 1;
      repeated GradientDef gradient = 2;
      reserved "registered_gradients";
    }

    message PackedGraph {
      repeated NodeDef node = 1;
      PackedLibrary library = 2;
      VersionDef versions = 4;
      reserved "version", "debug_info";
    }

    message TensorInfo {
      message CooSparse {
        string values_tensor_name = 1;
        string indices_tensor_name = 2;
        string dense_shape_tensor_name = 3;
      }
      message CompositeTensor { repeated TensorInfo components = 2; reserved "type_spec"; }
      string name = 1;
      DataType dtype = 2;
      TensorShapeProto tensor_shape = 3;
      CooSparse coo_sparse = 4;
      CompositeTensor composite_tensor = 5;
    }

    message SignatureDef {
      map<string, TensorInfo> inputs = 1;
      map<string, TensorInfo> outputs = 2;
      string method_name = 3;
      map<string, ${tensor}> defaults = 4;
    }

    message AssetFileDef { TensorInfo tensor_info = 1; string filename = 2; }

    message VariableDef {
      string variable_name = 1;
      string initializer_name = 2;
      string snapshot_name = 3;
      bool is_resource = 5;
      bool trainable = 7;
    }

    message CollectionDef {
      message NodeList { repeated string value = 1; }
      message BytesList { repeated bytes value = 1; }
      message Any { string type_url = 1; bytes value = 2; }
      message AnyList { repeated Any value = 1; }
      NodeList node_list = 1;
      BytesList bytes_list = 2;
      AnyList any_list = 5;
      reserved "int64_list", "float_list";
    }

    message SaverDef {
      enum Version { LEGACY = 0; V1 = 1; V2 = 2; }
      string filename_tensor_name = 1;
      string save_tensor_name = 2;
      string restore_op_name = 3;
      Version version = 7;
      reserved "max_to_keep", "sharded", "keep_checkpoint_every_n_hours";
    }

    message SavedObject {
      message SavedVariable {
        bool trainable = 3;
        string name = 6;
        reserved "dtype", "shape", "synchronization", "aggregation", "device";
        reserved "experimental_distributed_variable_components";
      }
      SavedVariable variable = 7;
      reserved "children", "dependencies", "slot_variables", "user_object", "asset", "function", "constant", "resource";
      reserved "bare_concrete_function", "captured_tensor", "saveable_objects", "registered_name";
      reserved "serialized_user_proto", "registered_saver";
    }

    message MetaGraphDef {
      message MetaInfoDef {
        repeated string tags = 4;
        string tensorflow_version = 5;
        reserved "meta_graph_version", "stripped_op_list", "any_info", "tensorflow_git_version";
        reserved "stripped_default_attrs", "function_aliases";
      }
      message SavedObjectGraph { repeated SavedObject nodes = 1; reserved "concrete_functions"; }
      MetaInfoDef meta_info_def = 1;
      PackedGraph graph_def = 2;
      SaverDef saver_def = 3;
      map<string, CollectionDef> collection_def = 4;
      map<string, SignatureDef> signature_def = 5;
      repeated AssetFileDef asset_file_def = 6;
      SavedObjectGraph object_graph_def = 7;
    }

    message SavedModel { int64 saved_model_schema_version = 1; repeated MetaGraphDef meta_graphs = 2; }`,
);

export interface TensorInfo {
  readonly name: string;
  readonly dtype: number;
  readonly tensor_shape: TensorShapeProto | null;
  readonly coo_sparse?: Readonly<Record<`${'values' | 'indices' | 'dense_shape'}_tensor_name`, string>> | null;
  readonly composite_tensor?: { readonly components: readonly TensorInfo[] } | null;
}

export interface SignatureDef {
  readonly inputs: Readonly<Record<string, TensorInfo>>;
  readonly outputs: Readonly<Record<string, TensorInfo>>;
  readonly method_name: string;
  /** Serialised TensorProtos. */
  readonly defaults?: Readonly<Record<string, Uint8Array>>;
}

export interface AssetFileDef {
  readonly tensor_info: TensorInfo | null;
  readonly filename: string;
}

export interface VariableDef {
  readonly variable_name: string;
  readonly initializer_name: string;
  readonly snapshot_name: string;
  readonly is_resource: boolean;
  readonly trainable: boolean;
}

export interface CollectionDef {
  readonly node_list?: { readonly value: readonly string[] } | null;
  readonly bytes_list?: { readonly value: readonly Uint8Array[] } | null;
  readonly any_list?: { readonly value: readonly { readonly value: Uint8Array }[] } | null;
}

/** A GraphDef whose functions are still bytes. Most of a file is usually functions that no signature calls. */
export interface PackedGraph extends Omit<GraphDef, 'library'> {
  readonly library: (Pick<FunctionDefLibrary, 'gradient'> & { readonly function: readonly Uint8Array[] }) | null;
}

export interface SaverDef {
  readonly filename_tensor_name: string;
  readonly save_tensor_name: string;
  readonly restore_op_name: string;
  readonly version: number;
}

export interface MetaGraphDef {
  readonly meta_info_def: { readonly tags: readonly string[] } | null;
  readonly graph_def: PackedGraph | null;
  readonly saver_def: SaverDef | null;
  readonly collection_def: Readonly<Record<string, CollectionDef | undefined>>;
  readonly signature_def: Readonly<Record<string, SignatureDef>>;
  readonly asset_file_def: readonly AssetFileDef[];
  readonly object_graph_def: {
    readonly nodes: readonly { readonly variable: { readonly trainable: boolean; readonly name: string } | null }[];
  } | null;
}

export interface SavedModel {
  readonly saved_model_schema_version: number;
  readonly meta_graphs: readonly MetaGraphDef[];
}

/** The signature whose one output is the op that initialises tables. */
export const INIT_SIGNATURE = '__saved_model_init_op';
export const DEFAULT_SIGNATURE = 'serving_default';

export const savedModelMessage = schema.message<SavedModel>('SavedModel');
export const assetFileMessage = schema.message<AssetFileDef>('AssetFileDef');
export const variableDefMessage = schema.message<VariableDef>('VariableDef');
const functionHeadMessage = schema.message<{ signature: OpDef | null }>('FunctionHead');

/** Decodes a function's body when it is first looked at. */
function unpackFunction(bytes: Uint8Array): FunctionDef {
  let whole: FunctionDef | undefined;
  return new Proxy(functionHeadMessage.read(bytes) as FunctionDef, {
    get: (head, field: keyof FunctionDef) =>
      field === 'signature' ? head.signature : (whole ??= functionDefMessage.read(bytes))[field],
  });
}

export function unpackGraph({ node, library, versions }: PackedGraph): GraphDef {
  return {
    node,
    versions,
    library: library && { gradient: library.gradient, function: library.function.map(unpackFunction) },
  };
}

export function packGraph({ node, library, versions }: GraphDef): PackedGraph {
  const functions = library?.function.map((def) => functionDefMessage.write(def)) ?? [];
  return { node, versions, library: library && { gradient: library.gradient, function: functions } };
}
