// Has the C++ compiler compare each of our declarations with NVIDIA's headers.
import { execa } from 'execa';
import { ENUMS, LIBRARIES, STRUCTS } from '../../src/nvidia/declarations.ts';
import { CXX, TOOLKIT } from './toolkit.ts';

const MATCHER = `
#include <cstddef>
#include <string_view>
#include <type_traits>

template <typename T>
constexpr bool kInteger = std::is_integral_v<T> || std::is_enum_v<T>;
template <typename T>
constexpr char kKind = std::is_pointer_v<T> ? 'p' : !kInteger<T> ? '?' : sizeof(T) == 8 ? 'l' : 'i';

template <typename Status, typename... Parameters>
constexpr bool Takes(Status (*)(Parameters...), std::string_view kinds) {
  const char actual[] = {kKind<Parameters>..., 0};
  return std::is_enum_v<Status> && sizeof(Status) == 4 && kinds == actual;
}`;

function assertions(): string[] {
  const functions = LIBRARIES.flatMap((library) => Object.entries(library.functions));
  return [
    ...functions.map(([name, kinds]) => `Takes(&${name}, "${kinds}")`),
    // A header that renames a function has a newer version of it than the symbol that we look up.
    ...functions.map(([name]) => `std::string_view(NAME_OF(${name})) == "${name}"`),
    ...Object.entries(ENUMS).map(([name, value]) => `${name} == ${value}`),
    ...Object.entries(STRUCTS).flatMap(([name, { size, offsets }]) => [
      `sizeof(${name}) == ${size}`,
      ...Object.entries(offsets).map(([field, offset]) => `offsetof(${name}, ${field}) == ${offset}`),
    ]),
  ];
}

export async function checkDeclarations(): Promise<string> {
  const claims = assertions();
  const input = [
    ...LIBRARIES.map(({ header }) => `#include <${header}>`),
    MATCHER,
    '#define TEXT_OF(name) #name',
    '#define NAME_OF(name) TEXT_OF(name)',
    ...claims.map((claim) => `static_assert(${claim});`),
  ].join('\n');
  await execa(CXX, ['-std=c++20', '-fsyntax-only', '-w', ...TOOLKIT.includeFlags, '-x', 'c++', '-'], { input });
  return `${claims.length} claims hold`;
}
