import { ANY_DTYPE, INDEX, isDType, type DType } from '../tensor/dtype.ts';

/** One input of an op, as its OpDef has it. */
export interface InputDef<List extends boolean = boolean> {
  /** The attr that its dtype is stored in. Inputs that name the same one must match. Absent if the dtype is fixed. */
  readonly typeAttr: string | undefined;
  readonly dtypes: readonly DType[];
  readonly list: List;
  /** The attr that holds a list's length. Absent where each item has its own dtype, and `typeAttr` lists them. */
  readonly lengthAttr: string | undefined;
  /** Its values decide a shape, so the compiler specialises on them. */
  readonly decidesShape: boolean;
}

function single(type: string, dtypes: readonly DType[] = ANY_DTYPE): InputDef<false> {
  const typing = isDType(type) ? { typeAttr: undefined, dtypes: [type] } : { typeAttr: type, dtypes };
  return { ...typing, list: false, lengthAttr: undefined, decidesShape: false };
}

/** Declares inputs. `type` is a dtype, or the name of a type attr such as `T`, followed by the dtypes it allows. */
export const input = {
  tensor: single,
  /** A tensor whose values decide a shape, such as an axis. Shape functions and expansions may read them. */
  value: (type: string, dtypes: readonly DType[] = INDEX): InputDef<false> => ({
    ...single(type, dtypes),
    decidesShape: true,
  }),
  list: (type: string, dtypes?: readonly DType[], lengthAttr = 'N'): InputDef<true> => ({
    ...single(type, dtypes),
    list: true,
    lengthAttr,
  }),
  /** A list whose items may differ in dtype. */
  mixedList: (typeAttr: string, dtypes?: readonly DType[]): InputDef<true> => ({
    ...single(typeAttr, dtypes),
    list: true,
  }),
};
