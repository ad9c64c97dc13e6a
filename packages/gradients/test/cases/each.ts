/** The same cases for each of several ops, whose names are separated by spaces. */
export const each = (names, cases) => Object.fromEntries(names.split(' ').map((name) => [name, cases]));
