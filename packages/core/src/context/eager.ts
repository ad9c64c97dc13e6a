import { finish } from '../compiler/paced.ts';
import type { Backend } from '../device/backend.ts';
import { currentBackend } from '../device/devices.ts';
import { TensorloomError, attributeTo } from '../errors.ts';
import { GraphTensor } from '../graph/node.ts';
import { NO_ATTRS, fingerprint, type Attrs } from '../registry/attrs.ts';
import type { Op } from '../registry/op.ts';
import { freeingTemporaries, type EagerTensor, type Tensor } from '../tensor/tensor.ts';
import { CallLowering } from './call-lowering.ts';
import { eagerly, withContext, type Context } from './context.ts';
import { runElementwise } from './elementwise.ts';
import { NeedsData, checkOutputs } from './lowering.ts';
import { runOnObjects } from './object-primitives.ts';
import { PlanCache, type Specialization } from './plan-cache.ts';
import { activeSettings } from './settings.ts';

const MAX_CACHED_PLANS = 2048;

export function escapedTensorError(tensor: Tensor): TensorloomError {
  const name = tensor instanceof GraphTensor ? `'${tensor.name}'` : tensor.toString();
  const reason = `a traced tensor must stay inside its trace, got ${name} outside it. Return it from the tf.function.`;
  return new TensorloomError('FailedPrecondition', reason);
}

function holdsObjects({ dtype }: Tensor): boolean {
  return dtype === 'string' || dtype === 'variant';
}

/** Runs each op at once, as a small cached plan or in JavaScript. */
class ImmediateContext implements Context {
  private readonly plans = new PlanCache<Specialization>(MAX_CACHED_PLANS);

  execute(op: Op, inputs: readonly Tensor[], attrs: Attrs): EagerTensor[] {
    try {
      for (const input of inputs) {
        if (input.kind !== 'eager') throw escapedTensorError(input);
        // Refuses a disposed tensor, even where the op would use only its shape.
        void (input as EagerTensor).storage;
      }
      return this.run(op, inputs as readonly EagerTensor[], attrs);
    } catch (error) {
      throw attributeTo(op.name, error);
    }
  }

  private run(op: Op, inputs: readonly EagerTensor[], attrs: Attrs): EagerTensor[] {
    if (op.host !== undefined) return this.runInJavaScript(op, op.host, inputs, attrs);
    const backend = currentBackend();
    const isShort = op.scalar !== undefined && !activeSettings().executor.async;
    const elementwise = isShort ? runElementwise(op, inputs, attrs, backend) : undefined;
    if (elementwise !== undefined) return [elementwise];
    if (!inputs.some(holdsObjects)) {
      const work = backend.device + op.name + (attrs === NO_ATTRS ? '' : fingerprint(attrs));
      const { program } = this.plans.obtain(work, inputs, () => specialize(op, inputs, attrs, backend));
      if (program !== undefined) return program.run(inputs);
    }
    if (op.expand !== undefined) return this.runInJavaScript(op, op.expand, inputs, attrs);
    const onObjects = (): EagerTensor[] => runOnObjects(op, inputs, attrs, (numbers) => this.run(op, numbers, attrs));
    return freeingTemporaries(onObjects, (outputs) => outputs);
  }

  private runInJavaScript(
    op: Op,
    body: NonNullable<Op['host']>,
    inputs: readonly EagerTensor[],
    attrs: Attrs,
  ): EagerTensor[] {
    const types = op.infer(inputs, attrs);
    const compute = (): EagerTensor[] => {
      const outputs = eagerly(() => body(inputs, attrs));
      checkOutputs(outputs, types);
      // The body may hand back an input, or one tensor twice.
      return outputs.map((output) => output.concrete(op.name).share());
    };
    return freeingTemporaries(compute, (outputs) => outputs);
  }
}

function specialize(op: Op, inputs: readonly EagerTensor[], attrs: Attrs, backend: Backend): Specialization {
  const lowering = new CallLowering(inputs, backend);
  const { specializedOn } = lowering;
  try {
    const outputs = withContext(lowering, () => lowering.execute(op, lowering.parameters, attrs));
    return { program: finish(lowering.compile(outputs)), specializedOn };
  } catch (error) {
    // Running step by step is right for any values, so none needs to be in the key.
    if (error instanceof NeedsData) return { program: undefined, specializedOn: new Set() };
    throw error;
  }
}

export const eagerContext = new ImmediateContext();
