// TensorFlow's messages for tensors, attrs, graphs and functions. A reserved name is a field that is read and dropped.
import type { Tensor } from '@tensorloom/core';
import { Schema } from './message.ts';

/** The enum's names in order, from 0. Adding 100 gives the type of a reference variable. */
export const DATA_TYPE_NAMES =
  `INVALID FLOAT DOUBLE INT32 UINT8 INT16 INT8 STRING COMPLEX64 INT64 BOOL QINT8 QUINT8 QINT32
  BFLOAT16 QINT16 QUINT16 UINT16 COMPLEX128 HALF RESOURCE VARIANT UINT32 UINT64 FLOAT8_E5M2 FLOAT8_E4M3FN FLOAT8_E4M3FNUZ
  FLOAT8_E4M3B11FNUZ FLOAT8_E5M2FNUZ INT4 UINT4 INT2 UINT2`.split(/\s+/);

const dataTypes = (): string =>
  DATA_TYPE_NAMES.map((name, number) => `DT_${name} = ${number}; DT_${name}_REF = ${number + 100};`).join('\n');

export const framework = new Schema(
  (tensor) => `
    enum DataType { ${dataTypes()} }

    message TensorShapeProto {
      message Dim { int64 size = 1; string name = 2; }
      repeated Dim dim = 2;
      bool unknown_rank = 3;
    }

    message TensorProto {
      DataType dtype = 1;
      TensorShapeProto tensor_shape = 2;
      int32 version_number = 3;
      bytes tensor_content = 4;
      repeated float float_val = 5;
      repeated double double_val = 6;
      repeated int32 int_val = 7;
      repeated bytes string_val = 8;
      repeated float scomplex_val = 9;
      repeated int64 int64_val = 10;
      repeated bool bool_val = 11;
      repeated double dcomplex_val = 12;
      repeated int32 half_val = 13;
      repeated uint32 uint32_val = 16;
      repeated uint64 uint64_val = 17;
      reserved "resource_handle_val", "variant_val", "float8_val";
    }

    message AttrValue {
      message ListValue {
        repeated bytes s = 2;
        repeated int64 i = 3;
        repeated float f = 4;
        repeated bool b = 5;
        repeated DataType type = 6;
        repeated TensorShapeProto shape = 7;
        repeated ${tensor} tensor = 8;
        repeated NameAttrList func = 9;
      }
      oneof value {
        ListValue list = 1;
        bytes s = 2;
        int64 i = 3;
        float f = 4;
        bool b = 5;
        DataType type = 6;
        TensorShapeProto shape = 7;
        ${tensor} tensor = 8;
        string placeholder = 9;
        NameAttrList func = 10;
      }
    }

    message NameAttrList { string name = 1; map<string, AttrValue> attr = 2; }

    message NodeDef {
      string name = 1;
      string op = 2;
      repeated string input = 3;
      string device = 4;
      map<string, AttrValue> attr = 5;
      reserved "experimental_debug_info", "experimental_type";
    }

    message OpDef {
      message ArgDef {
        string name = 1;
        DataType type = 3;
        reserved "description", "type_attr", "number_attr", "type_list_attr";
        reserved "handle_data", "is_ref", "experimental_full_type";
      }
      string name = 1;
      repeated ArgDef input_arg = 2;
      repeated ArgDef output_arg = 3;
      string description = 6;
      bool is_stateful = 17;
      repeated string control_output = 20;
      reserved "attr", "summary", "deprecation", "is_commutative", "is_aggregate";
      reserved "allows_uninitialized_input", "is_distributed_communication";
    }

    message FunctionDef {
      message ArgAttrs { map<string, AttrValue> attr = 1; }
      OpDef signature = 1;
      repeated NodeDef node_def = 3;
      map<string, string> ret = 4;
      map<string, AttrValue> attr = 5;
      map<string, string> control_ret = 6;
      map<uint32, ArgAttrs> arg_attr = 7;
      reserved "resource_arg_unique_id";
    }

    message GradientDef { string function_name = 1; string gradient_func = 2; }

    message FunctionDefLibrary {
      repeated FunctionDef function = 1;
      repeated GradientDef gradient = 2;
      reserved "registered_gradients";
    }

    message VersionDef { int32 producer = 1; int32 min_consumer = 2; repeated int32 bad_consumers = 3; }

    message GraphDef {
      repeated NodeDef node = 1;
      FunctionDefLibrary library = 2;
      VersionDef versions = 4;
      reserved "version", "debug_info";
    }`,
);

/** Decimal digits when written, and an object that prints as them when read. */
export type Int64 = number | { toString(): string };

export interface TensorShapeProto {
  readonly dim?: readonly { readonly size: Int64 }[];
  readonly unknown_rank?: boolean;
}

/** What an attr holds, by field. A tensor is a serialised TensorProto, unless a loader has put its value there. */
export interface AttrFields {
  s: Uint8Array;
  i: Int64;
  f: number;
  b: boolean;
  type: number;
  shape: TensorShapeProto;
  tensor: Uint8Array | Tensor;
  func: { readonly name: string };
}

export interface AttrValue extends Readonly<Partial<AttrFields>> {
  /** In a message that was read, the name of the field that is set. */
  readonly value?: keyof AttrFields | 'list' | 'placeholder';
  readonly list?: { readonly [Field in keyof AttrFields]?: readonly AttrFields[Field][] };
}

export type AttrMap = Readonly<Record<string, AttrValue>>;

export interface NodeDef {
  readonly name: string;
  readonly op: string;
  readonly input: readonly string[];
  readonly device: string;
  readonly attr: AttrMap;
}

export interface ArgDef {
  readonly name: string;
  readonly type: number;
}

export interface OpDef {
  readonly name: string;
  readonly input_arg: readonly ArgDef[];
  readonly output_arg: readonly ArgDef[];
  readonly description: string;
  readonly is_stateful: boolean;
  readonly control_output: readonly string[];
}

export interface FunctionDef {
  readonly signature: OpDef | null;
  readonly node_def: readonly NodeDef[];
  readonly ret: Readonly<Record<string, string>>;
  readonly attr: AttrMap;
  readonly control_ret: Readonly<Record<string, string>>;
  readonly arg_attr: Readonly<Record<number, { readonly attr: AttrMap }>>;
}

export interface FunctionDefLibrary {
  readonly function: readonly FunctionDef[];
  readonly gradient: readonly { readonly function_name: string; readonly gradient_func: string }[];
}

export interface VersionDef {
  readonly producer: number;
  readonly min_consumer: number;
  readonly bad_consumers: readonly number[];
}

export interface GraphDef {
  readonly node: readonly NodeDef[];
  readonly library: FunctionDefLibrary | null;
  readonly versions: VersionDef | null;
}

export const graphDefMessage = framework.message<GraphDef>('GraphDef');
export const functionDefMessage = framework.message<FunctionDef>('FunctionDef');
