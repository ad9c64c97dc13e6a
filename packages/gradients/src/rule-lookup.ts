import {
  TensorloomError,
  activeRecorders,
  execute,
  withRecorders,
  type Attrs,
  type Op,
  type PrimitiveName,
  type ScalarFunction,
  type Tensor,
} from '@tensorloom/core';
import { identity } from '@tensorloom/ops';
import { registeredRule, zerosFor, type GradientRule } from './registry.ts';
import { PRIMITIVE_RULES } from './rules/primitives.ts';
import { scalarRule } from './rules/scalar.ts';
import { Tape, type RuleBook } from './tape.ts';
import './rules/index.ts';

interface DerivedAttrs {
  readonly forward: Attrs;
  readonly wanted: readonly boolean[];
  /** Which outputs have a gradient. Those follow the forward inputs. */
  readonly given: readonly boolean[];
}

/**
 * A composite's gradient as one op. Expanding it differentiates the composite's own expansion, and the compiler merges
 * that with the forward pass. It is a composite too, so it has a gradient of its own.
 */
function gradientOp(op: Op, expand: NonNullable<Op['expand']>): Op {
  const unpack = (attrs: Attrs): DerivedAttrs => attrs as unknown as DerivedAttrs;
  return {
    name: `gradient of ${op.name}`,
    stateful: false,
    gradientOf: op,
    infer: (inputs, attrs) => inputs.filter((_, index) => unpack(attrs).wanted[index]).map(({ type }) => type),
    expand(inputs, attrs) {
      const { forward, wanted, given } = unpack(attrs);
      // One tensor may be passed as two inputs, whose gradients must stay apart.
      const operands = wanted.map((isWanted, index) => (isWanted ? identity(inputs[index]) : inputs[index]));
      const sources = operands.filter((_, index) => wanted[index]);
      const tape = new Tape(rules);
      for (const source of sources) tape.watch(source);
      const outputs = withRecorders([...activeRecorders(), tape], () => expand(operands, forward));
      const targets = outputs.filter((_, index) => given[index]);
      const seeds = targets.map((target, index): [Tensor, Tensor] => [target, inputs[wanted.length + index]]);
      return tape
        .backward(seeds, sources, false)
        .map((gradient, index) => gradient?.operand() ?? zerosFor(sources[index]));
    },
  };
}

function derivedRule(op: Op, expand: NonNullable<Op['expand']>): GradientRule {
  const derived = gradientOp(op, expand);
  return {
    keeps: 'inputs',
    backward({ inputs, attrs, gradients, wanted }) {
      const given = gradients.map((gradient) => gradient !== null);
      const operands = [...inputs, ...gradients.filter((gradient) => gradient !== null)];
      const results = execute(derived, operands, { forward: attrs, wanted, given } satisfies DerivedAttrs);
      let next = 0;
      return wanted.map((isWanted) => (isWanted ? results[next++] : null));
    },
  };
}

/** Fails only if a gradient really has to pass through the op. */
const MISSING: GradientRule = {
  keeps: 'nothing',
  backward({ op }) {
    const reason = `the op must have a gradient, got none for '${op.name}'. Use stopGradient, or registerGradient.`;
    throw new TensorloomError('NotFound', reason);
  },
};

function defaultRule(op: Op): GradientRule {
  if (op.primitive !== undefined) return PRIMITIVE_RULES[op.primitive as PrimitiveName];
  if (op.scalar !== undefined) return scalarRule(op.scalar as ScalarFunction);
  // Expanding a stateful op again would repeat its effect, or draw other random numbers.
  return op.expand === undefined || op.stateful ? MISSING : derivedRule(op, op.expand);
}

const defaults = new Map<Op, GradientRule>();

export const rules: RuleBook = {
  ruleFor: (op) => registeredRule(op) ?? rules.defaultRuleFor(op),
  defaultRuleFor(op) {
    const rule = defaults.get(op) ?? defaultRule(op);
    defaults.set(op, rule);
    return rule;
  },
};
