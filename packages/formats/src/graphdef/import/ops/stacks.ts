// The gradient of a TensorFlow 1 loop pushes the forward values onto stacks, and pops them as it runs backward.
import { EagerTensor, Storage, attr, defineOp, describeValue, input, invalidArgument } from '@tensorloom/core';

class Stack {
  readonly items: EagerTensor[] = [];

  static behind(handle: EagerTensor): Stack {
    const stack = handle.storage.objects?.[0];
    if (stack instanceof Stack) return stack;
    throw invalidArgument(`the resource must be a stack, got ${describeValue(stack)}.`);
  }
}

const handle = input.tensor('resource');

defineOp('StackV2', {
  inputs: { max_size: input.tensor('int32') },
  attrs: { elem_type: attr.type(), stack_name: attr.string().or('') },
  outputs: ['handle'],
  stateful: true,
  infer: () => ({ dtype: 'resource', shape: [] }),
  host: () => new EagerTensor('resource', [], Storage.ofObjects([new Stack()])),
});

defineOp('StackPushV2', {
  inputs: { handle, elem: input.tensor('T') },
  attrs: { swap_memory: attr.bool().or(false) },
  stateful: true,
  infer: ({ elem }) => elem.type,
  host({ handle: stack, elem }) {
    Stack.behind(stack).items.push(elem.retain());
    return elem;
  },
});

defineOp('StackPopV2', {
  inputs: { handle },
  attrs: { elem_type: attr.type() },
  outputs: ['elem'],
  stateful: true,
  infer: ({ elem_type }) => ({ dtype: elem_type, shape: null }),
  host({ handle: stack }) {
    using item = Stack.behind(stack).items.pop();
    if (item === undefined) throw invalidArgument('the stack must have an item, got an empty one.');
    return item.share();
  },
});
