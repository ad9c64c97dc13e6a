import { EagerTensor, TensorloomError, activeComponent, dispose, formatType, type Component } from '@tensorloom/core';
import type { Tensor } from '@tensorloom/core';
import { add, maximum, minimum } from '@tensorloom/ops';
import type { Combine, Group } from '../collectives.ts';

const COMBINERS: Record<Combine, (a: Tensor, b: Tensor) => Tensor> = { sum: add, max: maximum, min: minimum };

interface Exchange {
  /** What each component has brought. */
  readonly offers: { readonly combine: Combine; readonly tensors: readonly Tensor[] }[];
  results?: readonly Tensor[];
  finished: number;
}

function component(): Component {
  const running = activeComponent();
  if (running !== undefined) return running;
  throw new TensorloomError('FailedPrecondition', 'a collective must run on its parallel device, got one outside it.');
}

function combineOffers({ offers }: Exchange, size: number): Tensor[] {
  const described = Array.from({ length: size }, (_, index) => {
    const offer = offers.at(index);
    return offer ? `the ${offer.combine} of ${offer.tensors.map(({ type }) => formatType(type)).join(' ')}` : 'none';
  });
  if (new Set(described).size > 1) {
    const reason = `every component must reach the same collective with the same shapes, got ${described.join(', and ')}.`;
    throw new TensorloomError('FailedPrecondition', reason);
  }
  return offers[0].tensors.map((first, position) =>
    offers.slice(1).reduce((total, { combine, tensors }) => {
      using earlier = total;
      return COMBINERS[combine](earlier, tensors[position]);
    }, first.retain()),
  );
}

/** Collectives between the components of a parallel device, all of which start one before any finishes it. */
export class LocalGroup implements Group {
  private readonly exchanges = new Map<number, Exchange>();
  /** How many each component has started. */
  private readonly started: number[];

  constructor(readonly size: number) {
    this.started = new Array<number>(size).fill(0);
  }

  start(tensors: readonly Tensor[], combine: Combine): number {
    const { index } = component();
    const ticket = this.started[index]++;
    const exchange = this.exchanges.get(ticket) ?? { offers: [], finished: 0 };
    exchange.offers[index] = { combine, tensors: tensors.map((tensor) => tensor.retain()) };
    this.exchanges.set(ticket, exchange);
    return ticket;
  }

  /** The first to finish combines for all, so that all get the same bits. */
  finish(ticket: number): Tensor[] {
    const { memory } = component();
    const exchange = this.exchanges.get(ticket) as Exchange;
    // Only a retained tensor outlives the op that made it.
    exchange.results ??= combineOffers(exchange, this.size).map((result) => {
      using made = result;
      return made.retain();
    });
    const own = exchange.results.map((result) => {
      const eager = result.concrete('allReduce');
      const { dtype, shape, storage } = eager;
      return storage.memory === memory ? eager.share() : new EagerTensor(dtype, shape, storage.copyTo(memory));
    });
    if (++exchange.finished === this.size) this.drop(ticket);
    return own;
  }

  /** Forgets the exchanges of a call that failed part of the way. */
  reset(): void {
    for (const ticket of this.exchanges.keys()) this.drop(ticket);
    this.started.fill(0);
  }

  private drop(ticket: number): void {
    dispose(this.exchanges.get(ticket));
    this.exchanges.delete(ticket);
  }
}
