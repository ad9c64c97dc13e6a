import { compile } from '../compiler/compile.ts';
import type { Value } from '../compiler/ir.ts';
import type { Paced } from '../compiler/paced.ts';
import type { Backend } from '../device/backend.ts';
import type { ValueType } from '../primitives/type-rule.ts';
import { isInteger, isPlain } from '../tensor/dtype.ts';
import { isFullyKnown } from '../tensor/shape.ts';
import type { EagerTensor, Tensor } from '../tensor/tensor.ts';
import { VariableCell } from '../tensor/variable-cell.ts';
import { CompiledProgram, evaluateOnHost, type Binding } from './compiled-program.ts';
import { Lowering, NeedsData } from './lowering.ts';

/** The most integers in an argument that a plan is specialised on, when a shape is computed from it or is it. */
const MAX_SPECIALIZED_SOURCE = 16;
const MAX_SPECIALIZED_VALUE = 1024;

/** Lowers work on real arguments into a program that can be run on others like them. */
export class CallLowering extends Lowering {
  /** Stand-ins for the arguments. One that no plan can hold stands for itself. */
  readonly parameters: readonly Tensor[];
  /** The arguments whose values were looked at. The program is right only for those values. */
  readonly specializedOn = new Set<number>();
  private readonly bindings: Binding[] = [];

  constructor(
    private readonly args: readonly EagerTensor[],
    private readonly backend: Backend,
  ) {
    super(backend.extras ?? []);
    this.parameters = args.map((arg, index) =>
      isPlain(arg.dtype) ? this.wrap(this.bind({ kind: 'argument', index }, arg as ValueType)) : arg,
    );
  }

  *compile(results: readonly Tensor[]): Paced<CompiledProgram> {
    const values = results.map((result) => this.valueOf(result));
    const program = {
      instructions: this.builder.instructions,
      results: values,
      updates: [...this.changedVariables().values()],
    };
    const planned = yield* compile(program, evaluateOnHost, this.extras);
    yield;
    return new CompiledProgram(program, planned, this.bindings, this.backend);
  }

  protected initialValueOf(cell: VariableCell): Value {
    if (!cell.hasValue || !isPlain(cell.content.dtype) || !isFullyKnown(cell.content.shape)) throw new NeedsData();
    const index = this.args.findIndex((arg) => VariableCell.behind(arg) === cell);
    return this.bind(index < 0 ? { kind: 'variable', cell } : { kind: 'handle', index }, cell.content as ValueType);
  }

  protected parameterValue(index: number, direct: boolean): EagerTensor {
    const binding = this.bindings[index];
    if (binding.kind !== 'argument') throw new NeedsData();
    const arg = this.args[binding.index];
    const discrete = isInteger(arg.dtype) || arg.dtype === 'bool';
    if (!discrete || arg.size > (direct ? MAX_SPECIALIZED_VALUE : MAX_SPECIALIZED_SOURCE)) throw new NeedsData();
    this.specializedOn.add(binding.index);
    return arg;
  }

  private bind(binding: Binding, type: ValueType): Value {
    return this.parameter(this.bindings.push(binding) - 1, type, true);
  }
}
