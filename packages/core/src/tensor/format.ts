import type { DType } from './dtype.ts';
import { elementAt, type DataOf, type Element } from './elements.ts';
import { denseStrides, sizeOf, type Shape } from './shape.ts';

const MAX_PRINTED_ELEMENTS = 200;
const EDGE_ITEMS = 3;
const GAP = -1;

function formatNumber(value: number, dtype: DType): string {
  if (Number.isInteger(value) && Math.abs(value) < 1e15) return String(value);
  return String(Number(value.toPrecision(dtype === 'float64' || dtype === 'complex128' ? 12 : 6)));
}

function formatElement(element: Element, dtype: DType): string {
  if (typeof element === 'string') return JSON.stringify(element);
  if (typeof element === 'number') return formatNumber(element, dtype);
  if (typeof element !== 'object') return String(element);
  const imag = formatNumber(Math.abs(element.imag), dtype);
  return `${formatNumber(element.real, dtype)}${element.imag < 0 ? '-' : '+'}${imag}i`;
}

/** Nested brackets with aligned columns. A large tensor shows only the ends of each dimension. */
export function formatValues(data: DataOf[DType], dtype: DType, shape: Shape): string {
  if (sizeOf(shape) === 0) return '[]';
  const strides = denseStrides(shape);
  const abridge = sizeOf(shape) > MAX_PRINTED_ELEMENTS;
  const shown = shape.map((dim) => {
    const first = Array.from({ length: abridge && dim > 2 * EDGE_ITEMS ? EDGE_ITEMS : dim }, (_, i) => i);
    return first.length === dim ? first : [...first, GAP, ...first.map((i) => dim - EDGE_ITEMS + i)];
  });

  let widest = 0;
  const render = (axis: number, offset: number, width: number): string => {
    if (axis === shape.length) {
      const text = formatElement(elementAt(data, dtype, offset), dtype);
      widest = Math.max(widest, text.length);
      return text.padStart(width);
    }
    const items = shown[axis].map((i) => (i === GAP ? '...' : render(axis + 1, offset + i * strides[axis], width)));
    const breaks = '\n'.repeat(shape.length - axis - 1);
    return `[${items.join(breaks === '' ? ', ' : `,${breaks}${' '.repeat(axis + 1)}`)}]`;
  };
  const unaligned = render(0, 0, 0);
  return shape.length < 2 || dtype === 'string' ? unaligned : render(0, 0, widest);
}
